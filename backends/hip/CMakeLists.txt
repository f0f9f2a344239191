# A static library of C++ sources, compiled as HIP for each of WINDROW_AMD_ARCHITECTURES.
function(windrow_add_hip_library name)
    cmake_parse_arguments(PARSE_ARGV 1 "" "" "" DEFINE)
    list(TRANSFORM WINDROW_AMD_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE chips)
    set(fft "$<TARGET_PROPERTY:hip::hipfft,INTERFACE_INCLUDE_DIRECTORIES>")
    set(objects "")
    foreach(source ${_UNPARSED_ARGUMENTS})
        get_filename_component(stem ${source} NAME_WE)
        windrow_compile(objects ${name}_${stem} ${source} ${WINDROW_HIP_COMMAND} ${chips} -O3
            -Wno-unused-function -Wno-pass-failed -Wno-deprecated-enum-float-conversion
            -I${PROJECT_SOURCE_DIR}/backends/hip -I${PROJECT_SOURCE_DIR}/backends/gpu
            "-idirafter$<JOIN:${fft},$<SEMICOLON>-idirafter>" ${_DEFINE})
    endforeach()
    add_library(${name} STATIC ${objects})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
    target_link_libraries(${name} PRIVATE hip::hipfft ${WINDROW_HIP_LIBRARY} stdc++)
endfunction()

if(NOT WINDROW_ROCM_FOUND)
    return()
endif()
set(shared ${PROJECT_SOURCE_DIR}/backends/gpu)
windrow_add_hip_library(windrow_hip_base ${shared}/backend.cu ${shared}/fft.cu ${shared}/peers.cu)
set_target_properties(windrow_hip_base PROPERTIES EXCLUDE_FROM_ALL ON)

function(windrow_add_hip folder)
    set(shared ${PROJECT_SOURCE_DIR}/backends/gpu)
    add_library(windrow_hiprtc STATIC ${shared}/compiler.c)
    target_include_directories(windrow_hiprtc PRIVATE ${PROJECT_SOURCE_DIR}/backends/hip)
    target_include_directories(windrow_hiprtc SYSTEM PRIVATE ${WINDROW_HIP_INCLUDE})
    target_compile_definitions(windrow_hiprtc PRIVATE __HIP_PLATFORM_AMD__)
    target_link_libraries(windrow_hiprtc
        PUBLIC windrow_fused PRIVATE windrow_warnings ${WINDROW_HIPRTC_LIBRARY})

    windrow_add_hip_library(windrow_hip_plugin ${shared}/plugin.cu ${shared}/modules.cu)
    foreach(precision DOUBLE SINGLE)
        windrow_add_hip_library(windrow_hip_${precision} ${shared}/kernels.cu
            DEFINE -DWR_KERNELS_${precision})
    endforeach()

    add_library(windrow-hip MODULE ${PROJECT_SOURCE_DIR}/core/base/log.c)
    set_target_properties(windrow-hip PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder})
    target_link_options(windrow-hip PRIVATE -Wl,--undefined=wr_plugin_backend)
    target_link_libraries(windrow-hip PRIVATE windrow_internal
        windrow_hip_plugin windrow_hip_DOUBLE windrow_hip_SINGLE windrow_hip_base windrow_hiprtc)
endfunction()
