// Not hipFFT: the names that backends/hip uses, mapped to cuFFT.
#pragma once

#include <cufft.h>

#define hipfftHandle cufftHandle
#define hipfftType cufftType
#define hipfftResult cufftResult
#define hipfftCreate cufftCreate
#define hipfftDestroy cufftDestroy
#define hipfftSetAutoAllocation cufftSetAutoAllocation
#define hipfftMakePlanMany64 cufftMakePlanMany64
#define hipfftSetStream cufftSetStream
#define hipfftSetWorkArea cufftSetWorkArea
#define hipfftExecD2Z cufftExecD2Z
#define hipfftExecZ2D cufftExecZ2D
#define hipfftExecR2C cufftExecR2C
#define hipfftExecC2R cufftExecC2R
#define HIPFFT_SUCCESS CUFFT_SUCCESS
#define HIPFFT_D2Z CUFFT_D2Z
#define HIPFFT_Z2D CUFFT_Z2D
#define HIPFFT_R2C CUFFT_R2C
#define HIPFFT_C2R CUFFT_C2R
