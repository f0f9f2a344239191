// Not hipFFT: declarations of the calls that backends/gpu makes, to compile for AMD without it.
#pragma once

#include <hip/hip_runtime.h>

typedef struct hipfftHandle_t *hipfftHandle;
enum hipfftResult { HIPFFT_SUCCESS = 0 };
enum hipfftType { HIPFFT_R2C = 0x2a, HIPFFT_C2R = 0x2c, HIPFFT_D2Z = 0x6a, HIPFFT_Z2D = 0x6c };

extern "C" {
hipfftResult hipfftCreate(hipfftHandle *plan);
hipfftResult hipfftDestroy(hipfftHandle plan);
hipfftResult hipfftSetAutoAllocation(hipfftHandle plan, int automatic);
hipfftResult hipfftMakePlanMany64(hipfftHandle plan, int rank, long long *size, long long *in_size,
                                  long long in_stride, long long in_distance, long long *out_size,
                                  long long out_stride, long long out_distance, hipfftType type,
                                  long long batch, size_t *work_bytes);
hipfftResult hipfftSetStream(hipfftHandle plan, hipStream_t stream);
hipfftResult hipfftSetWorkArea(hipfftHandle plan, void *work);
hipfftResult hipfftExecD2Z(hipfftHandle plan, double *in, double2 *out);
hipfftResult hipfftExecZ2D(hipfftHandle plan, double2 *in, double *out);
hipfftResult hipfftExecR2C(hipfftHandle plan, float *in, float2 *out);
hipfftResult hipfftExecC2R(hipfftHandle plan, float2 *in, float *out);
}
