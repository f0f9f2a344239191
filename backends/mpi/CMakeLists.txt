# A plugin, so that a plain start neither needs nor loads an MPI library.
add_library(windrow-mpi MODULE transport.c)
target_link_libraries(windrow-mpi PRIVATE windrow_internal windrow_warnings MPI::MPI_C)
