// Not HIP: the names that backends/hip uses, mapped to CUDA, so that an NVIDIA card can run it.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <cstdio>

#define WR_GPU_IN_PLACE __grid_constant__ // what AMD's compiler does by itself
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif

#define hipError_t cudaError_t
#define hipEvent_t cudaEvent_t
#define hipStream_t cudaStream_t
#define hipMemcpyKind cudaMemcpyKind
#define hipSuccess cudaSuccess
#define hipErrorNotReady cudaErrorNotReady
#define hipStreamNonBlocking cudaStreamNonBlocking
#define hipMemcpyHostToDevice cudaMemcpyHostToDevice
#define hipMemcpyDeviceToHost cudaMemcpyDeviceToHost
#define hipMemcpyDeviceToDevice cudaMemcpyDeviceToDevice
#define hipFuncAttributes cudaFuncAttributes
#define hipFuncGetAttributes cudaFuncGetAttributes
#define hipSetDevice cudaSetDevice
#define hipGetLastError cudaGetLastError
#define hipGetErrorString cudaGetErrorString
#define hipStreamCreateWithFlags cudaStreamCreateWithFlags
#define hipStreamDestroy cudaStreamDestroy
#define hipStreamSynchronize cudaStreamSynchronize
#define hipMalloc cudaMalloc
#define hipMallocManaged cudaMallocManaged
#define hipFree cudaFree
#define hipMemGetInfo cudaMemGetInfo
#define hipMemsetAsync cudaMemsetAsync
#define hipMemcpyAsync cudaMemcpyAsync
#define hipMemcpy2DAsync cudaMemcpy2DAsync
#define hipEventCreate cudaEventCreate
#define hipEventCreateWithFlags cudaEventCreateWithFlags
#define hipEventDisableTiming cudaEventDisableTiming
#define hipStreamWaitEvent cudaStreamWaitEvent
#define hipEventRecord cudaEventRecord
#define hipEventQuery cudaEventQuery
#define hipEventSynchronize cudaEventSynchronize
#define hipEventElapsedTime cudaEventElapsedTime
#define hipEventDestroy cudaEventDestroy
#define hipGetDevice cudaGetDevice
#define hipGetDeviceCount cudaGetDeviceCount
#define hipIpcMemHandle_t cudaIpcMemHandle_t
#define hipIpcMemLazyEnablePeerAccess cudaIpcMemLazyEnablePeerAccess
#define hipIpcGetMemHandle cudaIpcGetMemHandle
#define hipIpcOpenMemHandle cudaIpcOpenMemHandle
#define hipIpcCloseMemHandle cudaIpcCloseMemHandle
#define hipHostMalloc cudaMallocHost
#define hipHostFree cudaFreeHost
#define hipModule_t CUmodule
#define hipFunction_t CUfunction

// HIP has one type of error, and CUDA's two agree in their values.
#define hipModuleLoadData(...) cudaError_t(cuModuleLoadData(__VA_ARGS__))
#define hipModuleUnload(...) cudaError_t(cuModuleUnload(__VA_ARGS__))
#define hipModuleGetFunction(...) cudaError_t(cuModuleGetFunction(__VA_ARGS__))
#define hipModuleLaunchKernel(...) cudaError_t(cuLaunchKernel(__VA_ARGS__))

// CUDA grants a block more than 48 kB only on request, and this call precedes every first launch.
inline cudaError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                                      CUfunction kernel,
                                                                      int threads, size_t bytes)
{
    const CUresult result =
        cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, int(bytes));
    return cudaError_t(
        result ? result
               : cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, bytes));
}

struct hipDeviceProp_t : cudaDeviceProp {
    size_t maxSharedMemoryPerMultiProcessor;
    char gcnArchName[256];
};

inline cudaError_t hipGetDeviceProperties(hipDeviceProp_t *out, int device)
{
    cudaDeviceProp card = {};
    const cudaError_t error = cudaGetDeviceProperties(&card, device);
    *out = {card, card.sharedMemPerMultiprocessor, ""};
    out->sharedMemPerBlock = card.sharedMemPerBlockOptin;
    (void)snprintf(out->gcnArchName, sizeof out->gcnArchName, "sm_%d%d", card.major, card.minor);
    (void)snprintf(out->name, sizeof out->name, "%.200s (HIP's names mapped to CUDA)", card.name);
    return error;
}
