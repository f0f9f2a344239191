# Stands for ROCm's package where there is none. A plugin built with it cannot be loaded.
add_library(hip::hipfft INTERFACE IMPORTED)
set_target_properties(hip::hipfft PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${CMAKE_CURRENT_LIST_DIR})
