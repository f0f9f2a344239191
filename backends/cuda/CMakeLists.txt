set(shared ${PROJECT_SOURCE_DIR}/backends/gpu)

add_library(windrow_nvrtc STATIC ${shared}/compiler.c)
target_include_directories(windrow_nvrtc PRIVATE .)
target_link_libraries(windrow_nvrtc PUBLIC windrow_fused CUDA::nvrtc PRIVATE windrow_warnings)

add_library(windrow_cuda_options INTERFACE)
target_include_directories(windrow_cuda_options INTERFACE . ${shared})
# 177: a kernel need not use every formula of the headers that it includes.
target_compile_options(windrow_cuda_options INTERFACE
    -std=c++20 -Xcompiler=-Wall,-Wno-deprecated-enum-float-conversion -diag-suppress=177 "$<$<BOOL:${WINDROW_WERROR}>:-Werror=all-warnings>")
target_link_libraries(windrow_cuda_options INTERFACE windrow_internal)

add_library(windrow_cuda_base STATIC ${shared}/backend.cu ${shared}/fft.cu ${shared}/peers.cu)
target_link_libraries(windrow_cuda_base PRIVATE windrow_cuda_options CUDA::cufft CUDA::cuda_driver)

add_library(windrow-cuda MODULE ${shared}/plugin.cu ${shared}/modules.cu graphs.cu)
target_link_libraries(windrow-cuda PRIVATE windrow_cuda_options windrow_cuda_base windrow_nvrtc)

foreach(precision DOUBLE SINGLE)
    add_library(windrow_cuda_${precision} OBJECT ${shared}/kernels.cu)
    target_compile_definitions(windrow_cuda_${precision} PRIVATE WR_KERNELS_${precision})
    target_link_libraries(windrow_cuda_${precision} PRIVATE windrow_cuda_options)
    target_sources(windrow-cuda PRIVATE $<TARGET_OBJECTS:windrow_cuda_${precision}>)
endforeach()
