/* The names that backends/gpu/compiler.c uses, for hipRTC. */
#pragma once

#include <hip/hip_version.h>
#include <hip/hiprtc.h>

#define RTC(name) hiprtc##name
#define RTC_NAME "hipRTC"
#define RTC_OPTIONS "-O3"
#define RTC_SUCCESS HIPRTC_SUCCESS
#define rtc_get_code_size hiprtcGetCodeSize
#define rtc_get_code hiprtcGetCode

#ifdef __HIP_PLATFORM_AMD__
#define RTC_ONE_AT_A_TIME /* ROCm 5's ends the process if two threads compile at once */
#endif

typedef hiprtcProgram rtc_program;
typedef hiprtcResult rtc_result;

/* Not hiprtcVersion, which stays the same from one release to the next. */
static inline int rtc_version(void)
{
    return HIP_VERSION;
}
