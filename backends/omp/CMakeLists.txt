# A target is nvidia, amd or stand_in. Its plugins and their runtimes go into `folder`.

add_library(windrow_offload STATIC EXCLUDE_FROM_ALL offload.c ${PROJECT_SOURCE_DIR}/core/base/log.c)
foreach(part omp interop card_stand_in)
    add_library(windrow_${part} OBJECT EXCLUDE_FROM_ALL ${part}.c)
    target_link_libraries(windrow_${part} PRIVATE windrow_internal windrow_warnings)
endforeach()
target_link_libraries(windrow_offload PRIVATE windrow_internal windrow_warnings)

# Usage: add_runtime(NAME SOURCE TARGET FOLDER COMPILER FLAGS...). It makes the shared object
# libwindrow_NAME.so from SOURCE and the kernels, and the library target windrow_NAME_TARGET.
function(add_runtime name source target folder)
    set(here ${PROJECT_SOURCE_DIR}/backends/omp)
    set(compile ${ARGN} -std=gnu11 -fno-math-errno)
    set(objects "")
    windrow_compile(objects ${name}_${target} ${here}/${source} ${compile})
    foreach(precision DOUBLE SINGLE)
        windrow_compile(objects ${name}_${target}_${precision} ${here}/kernels.c
            ${compile} -DWR_KERNELS_${precision})
    endforeach()
    set(file ${folder}/libwindrow_${name}.so)
    add_custom_command(OUTPUT ${file}
        COMMAND ${ARGN} -shared -fPIC ${objects} -o ${file} -Wl,-soname,libwindrow_${name}.so -lm
        DEPENDS ${objects} VERBATIM)
    add_custom_target(build_${name}_${target} DEPENDS ${file})
    add_library(windrow_${name}_${target} INTERFACE)
    target_link_libraries(windrow_${name}_${target} INTERFACE ${file})
    add_dependencies(windrow_${name}_${target} build_${name}_${target})
endfunction()

function(add_plugin name target folder)
    add_library(windrow-${name}-${target} MODULE $<TARGET_OBJECTS:windrow_${name}>)
    set_target_properties(windrow-${name}-${target} PROPERTIES OUTPUT_NAME windrow-${name}
        LIBRARY_OUTPUT_DIRECTORY ${folder} BUILD_RPATH_USE_ORIGIN ON BUILD_RPATH ${folder})
    target_link_libraries(windrow-${name}-${target} PRIVATE
        windrow_offload windrow_card_${target}_library windrow_openmp_${target} ${ARGN})
endfunction()

function(windrow_add_omp target folder)
    set(here ${PROJECT_SOURCE_DIR}/backends/omp)
    set(card windrow_card_${target}_library)
    # The last three promise what the kernels keep, and spare them the device runtime's state.
    set(gpu -O3 -foffload-lto -fopenmp-extensions -fopenmp-cuda-mode
        -fopenmp-assume-no-thread-state -fopenmp-assume-no-nested-parallelism)
    if(target STREQUAL "nvidia")
        list(TRANSFORM WINDROW_OMP_NVIDIA_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE chips)
        set(flags ${gpu} ${chips} --cuda-path=${WINDROW_OMP_CUDA} -Wno-unknown-cuda-version)
        add_library(${card} STATIC ${here}/card_cuda.cu)
        target_link_libraries(${card} PRIVATE windrow_cuda_options windrow_cuda_base)
    elseif(target STREQUAL "amd")
        list(TRANSFORM WINDROW_AMD_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE chips)
        set(flags ${gpu} ${chips} ${WINDROW_OMP_AMD_FLAGS})
        windrow_add_hip_library(${card} ${here}/card_hip.cu)
        target_link_libraries(${card} PRIVATE windrow_hip_base)
    else()
        set(flags -O1 -fopenmp-targets=x86_64-pc-linux-gnu -DWR_STAND_IN)
        add_library(${card} STATIC $<TARGET_OBJECTS:windrow_card_stand_in>)
        target_link_libraries(${card} PRIVATE windrow_host)
    endif()
    file(MAKE_DIRECTORY ${folder})
    add_runtime(openmp openmp.c ${target} ${folder} ${WINDROW_CLANG} -fopenmp
        -fopenmp-offload-mandatory ${flags} -Wno-unused-command-line-argument -Wno-pass-failed
        -Wl,-rpath,${WINDROW_LLVM_LIBRARIES})
    add_plugin(omp ${target} ${folder})
endfunction()

# After windrow_add_omp, for nvidia or stand_in.
function(windrow_add_interop target folder)
    if(target STREQUAL "nvidia")
        # The driver compiles this PTX for the card at hand. ptxas 13 rejects GCC's default.
        set(flags -O3 -foffload=nvptx-none -foffload-options=nvptx-none=-misa=sm_80
            -foffload-options=-lm -foffload-options=-fno-math-errno -Wl,-z,notext)
    else()
        set(flags -O1 -foffload=disable -DWR_STAND_IN)
    endif()
    add_runtime(openacc openacc.c ${target} ${folder} ${WINDROW_GCC} -fopenacc ${flags})
    add_plugin(interop ${target} ${folder} windrow_openacc_${target})
endfunction()
