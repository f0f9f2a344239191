find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET GLOBAL fftw3 fftw3f)

add_library(windrow_host STATIC host.c fft.c)
target_link_libraries(windrow_host PRIVATE
    windrow_internal windrow_warnings PkgConfig::FFTW OpenMP::OpenMP_C m)

foreach(precision DOUBLE SINGLE)
    add_library(windrow_host_${precision} OBJECT kernels.c)
    target_compile_definitions(windrow_host_${precision} PRIVATE WR_KERNELS_${precision})
    # Neither flag changes a result; without them loops with a root or a choice stay scalar.
    target_compile_options(windrow_host_${precision} PRIVATE
        -fno-math-errno -fno-trapping-math -ffp-contract=fast)
    target_link_libraries(windrow_host_${precision} PRIVATE windrow_internal windrow_warnings)
    target_sources(windrow_host PRIVATE $<TARGET_OBJECTS:windrow_host_${precision}>)
endforeach()
