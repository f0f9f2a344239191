file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

add_library(windrow_core STATIC ${sources})
target_include_directories(windrow_core PUBLIC ${PROJECT_SOURCE_DIR}/include)
# Some thresholds, such as the sharp filter's, must round as LESGO's do.
target_compile_options(windrow_core PRIVATE -ffp-contract=off)
target_link_libraries(windrow_core PRIVATE
    windrow_internal windrow_warnings windrow_host hdf5::hdf5_hl hdf5::hdf5 ${CMAKE_DL_LIBS} m)
