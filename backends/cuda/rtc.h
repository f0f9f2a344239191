/* The names that backends/gpu/compiler.c uses, for NVRTC. */
#pragma once

#include <nvrtc.h>

#define RTC(name) nvrtc##name
#define RTC_NAME "NVRTC"
#define RTC_OPTIONS "-default-device"
#define RTC_SUCCESS NVRTC_SUCCESS
#define rtc_get_code_size nvrtcGetCUBINSize
#define rtc_get_code nvrtcGetCUBIN

typedef nvrtcProgram rtc_program;
typedef nvrtcResult rtc_result;

static inline int rtc_version(void)
{
    int major = 0, minor = 0;
    nvrtcVersion(&major, &minor);
    return 100 * major + minor;
}
