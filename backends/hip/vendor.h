// The names that backends/gpu uses, for HIP.
#pragma once

#include <hip/hip_runtime.h>
#include <hipfft/hipfft.h>

#include <cstdio>

#define WR_GPU_RUNTIME "HIP"
#define WR_GPU_ARCHITECTURES "WINDROW_AMD_ARCHITECTURES"
#define WR_GPU_BLOCK_LIMIT(threads) __launch_bounds__(threads) // or else only 128 registers
#define WR_GPU_OFFERS_MANAGED false // without page migration it would be host memory, unannounced
#ifndef WR_GPU_IN_PLACE
#define WR_GPU_IN_PLACE // AMD's kernels read their arguments where they lie, unasked
#endif
#ifdef __HIP_DEVICE_COMPILE__
#define WR_GPU_UNROLL _Pragma("unroll")
#else
#define WR_GPU_UNROLL
#endif

#define gpuDeviceProp hipDeviceProp_t
#define gpuError_t hipError_t
#define gpuEvent_t hipEvent_t
#define gpuStream_t hipStream_t
#define gpuMemcpyKind hipMemcpyKind
#define gpuSuccess hipSuccess
#define gpuErrorNotReady hipErrorNotReady
#define gpuStreamNonBlocking hipStreamNonBlocking
#define gpuMemcpyHostToDevice hipMemcpyHostToDevice
#define gpuMemcpyDeviceToHost hipMemcpyDeviceToHost
#define gpuMemcpyDeviceToDevice hipMemcpyDeviceToDevice
#define gpuSetDevice hipSetDevice
#define gpuGetDeviceProperties hipGetDeviceProperties
#define gpuGetLastError hipGetLastError
#define gpuGetErrorString hipGetErrorString
#define gpuStreamCreateWithFlags hipStreamCreateWithFlags
#define gpuStreamDestroy hipStreamDestroy
#define gpuStreamSynchronize hipStreamSynchronize
#define gpuMalloc hipMalloc
#define gpuMallocHost hipHostMalloc
#define gpuMallocManaged hipMallocManaged
#define gpuFree hipFree
#define gpuFreeHost hipHostFree
#define gpuMemGetInfo hipMemGetInfo
#define gpuMemsetAsync hipMemsetAsync
#define gpuMemcpyAsync hipMemcpyAsync
#define gpuMemcpy2DAsync hipMemcpy2DAsync
#define gpuEventCreate hipEventCreate
#define gpuEventCreateWithFlags hipEventCreateWithFlags
#define gpuEventDisableTiming hipEventDisableTiming
#define gpuStreamWaitEvent hipStreamWaitEvent
#define gpuEventRecord hipEventRecord
#define gpuEventQuery hipEventQuery
#define gpuEventSynchronize hipEventSynchronize
#define gpuEventElapsedTime hipEventElapsedTime
#define gpuEventDestroy hipEventDestroy
#define gpuGetDevice hipGetDevice
#define gpuFuncAttributes hipFuncAttributes
#define gpuFuncGetAttributes hipFuncGetAttributes
#define gpuGetDeviceCount hipGetDeviceCount
#define gpuIpcMemHandle_t hipIpcMemHandle_t
#define gpuIpcMemLazyEnablePeerAccess hipIpcMemLazyEnablePeerAccess
#define gpuIpcGetMemHandle hipIpcGetMemHandle
#define gpuIpcOpenMemHandle hipIpcOpenMemHandle
#define gpuIpcCloseMemHandle hipIpcCloseMemHandle

#define gpufftHandle hipfftHandle
#define gpufftType hipfftType
#define gpufftResult hipfftResult
#define gpufftCreate hipfftCreate
#define gpufftDestroy hipfftDestroy
#define gpufftSetAutoAllocation hipfftSetAutoAllocation
#define gpufftMakePlanMany64 hipfftMakePlanMany64
#define gpufftSetStream hipfftSetStream
#define gpufftSetWorkArea hipfftSetWorkArea
#define gpufftExecD2Z hipfftExecD2Z
#define gpufftExecZ2D hipfftExecZ2D
#define gpufftExecR2C hipfftExecR2C
#define gpufftExecC2R hipfftExecC2R
#define GPUFFT_SUCCESS HIPFFT_SUCCESS
#define GPUFFT_D2Z HIPFFT_D2Z
#define GPUFFT_Z2D HIPFFT_Z2D
#define GPUFFT_R2C HIPFFT_R2C
#define GPUFFT_C2R HIPFFT_C2R

#define gpuModule_t hipModule_t
#define gpuFunction_t hipFunction_t
#define gpuModuleResult hipError_t
#define gpuModuleSuccess hipSuccess
#define gpuModuleLoadData hipModuleLoadData
#define gpuModuleUnload hipModuleUnload
#define gpuModuleGetFunction hipModuleGetFunction
#define gpuModuleOccupancy hipModuleOccupancyMaxActiveBlocksPerMultiprocessor
#define gpuModuleLaunchKernel hipModuleLaunchKernel
#define gpuModuleErrorString hipGetErrorString

// A block may use all the shared memory that the device reports, without asking.
inline hipError_t gpuModuleAllowShared(hipFunction_t, int)
{
    return hipSuccess;
}

// No more than a compute unit has, and the only figure that every release reports.
inline int gpuRegisters(const hipDeviceProp_t &device)
{
    return device.regsPerBlock;
}

inline int gpuBlockSharedBytes(const hipDeviceProp_t &device)
{
    return static_cast<int>(device.sharedMemPerBlock);
}

inline int gpuSharedBytes(const hipDeviceProp_t &device)
{
    return static_cast<int>(device.maxSharedMemoryPerMultiProcessor);
}

// With its features, as in "gfx90a:sramecc+:xnack-".
inline void gpuNameArchitecture(const hipDeviceProp_t &device, char *name, size_t size)
{
    (void)snprintf(name, size, "%.*s", static_cast<int>(size) - 1, device.gcnArchName);
}

// Not every release of ROCm takes a module's kernels into a graph.
inline struct wr_deferred_launches *gpuDeferLaunches(struct wr_backend *)
{
    return nullptr;
}
