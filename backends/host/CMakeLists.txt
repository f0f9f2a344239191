find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET GLOBAL fftw3 fftw3f)

add_library(windrow_host STATIC
    host.c baseline.c launch.c memory_limits.c fft.c team.c
    fused/crew.c fused/plan.c fused/route.c fused/shares.c)
target_link_libraries(windrow_host PRIVATE
    windrow_internal windrow_warnings PkgConfig::FFTW OpenMP::OpenMP_C Threads::Threads m)

# The fused route is built for each width of vector, and chosen at run time.
set(widths 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT WINDROW_SANITIZE)
    list(APPEND widths 32 64)
    set(flags_32 -mavx2 -mfma)
    set(flags_64 ${flags_32} -mavx512f -mavx512dq -mavx512vl -mavx512bw -mprefer-vector-width=512)
    if(WINDROW_NATIVE)
        execute_process(COMMAND ${CMAKE_C_COMPILER} -march=native -dM -E -x c /dev/null
            OUTPUT_VARIABLE macros)
        set(widths 16)
        if(macros MATCHES __AVX512VL__ AND macros MATCHES __AVX512DQ__ AND macros MATCHES __AVX512BW__)
            set(widths 64)
            set(native -march=x86-64-v4)
        elseif(macros MATCHES __AVX2__ AND macros MATCHES __FMA__)
            set(widths 32)
            set(native -march=x86-64-v3)
        endif()
        list(APPEND native -DWR_NATIVE)
    endif()
endif()
list(JOIN widths + sum)
math(EXPR sum ${sum})
target_compile_definitions(windrow_host PRIVATE WR_VECTOR_WIDTHS=${sum})

# GCC vectorises a loop only once its constant choices are hoisted, which it does for loops of up to
# `hoisting` instructions. What is left after the whole vectors is too little to be worth more code.
function(add_kernels name precision hoisting)
    add_library(${name} OBJECT ${ARGN})
    target_compile_definitions(${name} PRIVATE WR_KERNELS_${precision} WR_KERNELS_IN_VECTORS)
    # The first two change no result; without them loops with a root or a choice stay scalar.
    target_compile_options(${name} PRIVATE
        -fno-math-errno -fno-trapping-math -ffp-contract=fast -fopenmp-simd)
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        target_compile_options(${name} PRIVATE --param=max-unswitch-insns=${hoisting}
            --param=vect-epilogues-nomask=0)
    endif()
    target_link_libraries(${name} PRIVATE windrow_internal windrow_warnings)
    target_sources(windrow_host PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# GCC would move each operation of a butterfly to its last use, and run out of registers sooner.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    set_source_files_properties(fused/lines.c PROPERTIES COMPILE_OPTIONS -fno-tree-ter)
endif()

foreach(precision DOUBLE SINGLE)
    add_kernels(windrow_host_${precision} ${precision} 100 kernels.c)
    target_compile_options(windrow_host_${precision} PRIVATE ${native})
    foreach(width ${widths})
        set(name windrow_host_${precision}_${width})
        add_kernels(${name} ${precision} 600
            fused/advance.c fused/columns.c fused/lines.c fused/loops.c fused/rows.c fused/worker.c)
        target_compile_definitions(${name} PRIVATE WR_VECTOR_BYTES=${width})
        target_compile_options(${name} PRIVATE ${flags_${width}})
        if(NOT name MATCHES DOUBLE_16) # so that the linter need not read the same source six times
            set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
        endif()
    endforeach()
endforeach()
