add_library(windrow_host INTERFACE)
