/* Not hipRTC: the names that backends/hip uses, mapped to NVRTC. */
#pragma once

#include <nvrtc.h>
#include <string.h>

#define hiprtcProgram nvrtcProgram
#define hiprtcResult nvrtcResult
#define hiprtcCreateProgram nvrtcCreateProgram
#define hiprtcDestroyProgram nvrtcDestroyProgram
#define hiprtcGetProgramLogSize nvrtcGetProgramLogSize
#define hiprtcGetProgramLog nvrtcGetProgramLog
#define hiprtcGetErrorString nvrtcGetErrorString
#define hiprtcGetCodeSize nvrtcGetCUBINSize
#define hiprtcGetCode nvrtcGetCUBIN
#define HIPRTC_SUCCESS NVRTC_SUCCESS

/* NVRTC has no -O3, and needs a flag to let device code call constexpr functions, as hipRTC does.
 */
static inline nvrtcResult hiprtcCompileProgram(nvrtcProgram program, int count,
                                               const char **options)
{
    for (int n = 0; n < count; n++)
        if (strcmp(options[n], "-O3") == 0)
            options[n] = "-default-device";
    return nvrtcCompileProgram(program, count, options);
}
