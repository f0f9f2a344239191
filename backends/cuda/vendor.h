// The names that backends/gpu uses, for CUDA.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>
#include <cufft.h>

#include <cstdio>

#define WR_GPU_RUNTIME "CUDA"
#define WR_GPU_ARCHITECTURES "CMAKE_CUDA_ARCHITECTURES"
#define WR_GPU_BLOCK_LIMIT(threads) // nvcc grants all registers without it
#define WR_GPU_OFFERS_MANAGED true
#define WR_GPU_IN_PLACE __grid_constant__ // a kernel's argument is read where it lies
#ifdef __CUDA_ARCH__
#define WR_GPU_UNROLL _Pragma("unroll")
#else
#define WR_GPU_UNROLL
#endif

#define gpuDeviceProp cudaDeviceProp
#define gpuError_t cudaError_t
#define gpuEvent_t cudaEvent_t
#define gpuStream_t cudaStream_t
#define gpuMemcpyKind cudaMemcpyKind
#define gpuSuccess cudaSuccess
#define gpuErrorNotReady cudaErrorNotReady
#define gpuStreamNonBlocking cudaStreamNonBlocking
#define gpuMemcpyHostToDevice cudaMemcpyHostToDevice
#define gpuMemcpyDeviceToHost cudaMemcpyDeviceToHost
#define gpuMemcpyDeviceToDevice cudaMemcpyDeviceToDevice
#define gpuSetDevice cudaSetDevice
#define gpuGetDeviceProperties cudaGetDeviceProperties
#define gpuGetLastError cudaGetLastError
#define gpuGetErrorString cudaGetErrorString
#define gpuStreamCreateWithFlags cudaStreamCreateWithFlags
#define gpuStreamDestroy cudaStreamDestroy
#define gpuStreamSynchronize cudaStreamSynchronize
#define gpuMalloc cudaMalloc
#define gpuMallocHost cudaMallocHost
#define gpuMallocManaged cudaMallocManaged
#define gpuFree cudaFree
#define gpuFreeHost cudaFreeHost
#define gpuMemGetInfo cudaMemGetInfo
#define gpuMemsetAsync cudaMemsetAsync
#define gpuMemcpyAsync cudaMemcpyAsync
#define gpuMemcpy2DAsync cudaMemcpy2DAsync
#define gpuEventCreate cudaEventCreate
#define gpuEventCreateWithFlags cudaEventCreateWithFlags
#define gpuEventDisableTiming cudaEventDisableTiming
#define gpuStreamWaitEvent cudaStreamWaitEvent
#define gpuEventRecord cudaEventRecord
#define gpuEventQuery cudaEventQuery
#define gpuEventSynchronize cudaEventSynchronize
#define gpuEventElapsedTime cudaEventElapsedTime
#define gpuEventDestroy cudaEventDestroy
#define gpuGetDevice cudaGetDevice
#define gpuFuncAttributes cudaFuncAttributes
#define gpuFuncGetAttributes cudaFuncGetAttributes
#define gpuGetDeviceCount cudaGetDeviceCount
#define gpuIpcMemHandle_t cudaIpcMemHandle_t
#define gpuIpcMemLazyEnablePeerAccess cudaIpcMemLazyEnablePeerAccess
#define gpuIpcGetMemHandle cudaIpcGetMemHandle
#define gpuIpcOpenMemHandle cudaIpcOpenMemHandle
#define gpuIpcCloseMemHandle cudaIpcCloseMemHandle

#define gpufftHandle cufftHandle
#define gpufftType cufftType
#define gpufftResult cufftResult
#define gpufftCreate cufftCreate
#define gpufftDestroy cufftDestroy
#define gpufftSetAutoAllocation cufftSetAutoAllocation
#define gpufftMakePlanMany64 cufftMakePlanMany64
#define gpufftSetStream cufftSetStream
#define gpufftSetWorkArea cufftSetWorkArea
#define gpufftExecD2Z cufftExecD2Z
#define gpufftExecZ2D cufftExecZ2D
#define gpufftExecR2C cufftExecR2C
#define gpufftExecC2R cufftExecC2R
#define GPUFFT_SUCCESS CUFFT_SUCCESS
#define GPUFFT_D2Z CUFFT_D2Z
#define GPUFFT_Z2D CUFFT_Z2D
#define GPUFFT_R2C CUFFT_R2C
#define GPUFFT_C2R CUFFT_C2R

#define gpuModule_t CUmodule
#define gpuFunction_t CUfunction
#define gpuModuleResult CUresult
#define gpuModuleSuccess CUDA_SUCCESS
#define gpuModuleLoadData cuModuleLoadData
#define gpuModuleUnload cuModuleUnload
#define gpuModuleGetFunction cuModuleGetFunction
#define gpuModuleOccupancy cuOccupancyMaxActiveBlocksPerMultiprocessor
#define gpuModuleLaunchKernel cuLaunchKernel

inline CUresult gpuModuleAllowShared(CUfunction function, int bytes)
{
    return cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
}

inline const char *gpuModuleErrorString(CUresult result)
{
    const char *text = nullptr;
    return cuGetErrorString(result, &text) == CUDA_SUCCESS ? text : "unknown error";
}

inline int gpuRegisters(const cudaDeviceProp &device)
{
    return device.regsPerMultiprocessor;
}

inline int gpuBlockSharedBytes(const cudaDeviceProp &device)
{
    return static_cast<int>(device.sharedMemPerBlockOptin);
}

inline int gpuSharedBytes(const cudaDeviceProp &device)
{
    return static_cast<int>(device.sharedMemPerMultiprocessor);
}

inline void gpuNameArchitecture(const cudaDeviceProp &device, char *name, size_t size)
{
    (void)snprintf(name, size, "sm_%d%d", device.major, device.minor);
}

struct wr_deferred_launches *gpuDeferLaunches(struct wr_backend *be);
