/* NVRTC. */
#include "compiler.h"

#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The target starts with the compiler's option for it. */
void wr_gpu_name_target(const char *architecture, wr_runtime *runtime)
{
    int major = 0, minor = 0;
    nvrtcVersion(&major, &minor);
    (void)snprintf(runtime->target, sizeof runtime->target, "-arch=%s nvrtc %d.%d", architecture,
                   major, minor);
}

static wr_status report(nvrtcProgram program, nvrtcResult result, wr_log *log)
{
    size_t size = 0;
    nvrtcGetProgramLogSize(program, &size);
    char *text = calloc(size + 1, 1);
    if (text)
        nvrtcGetProgramLog(program, text);
    wr_record_error(log, "NVRTC cannot compile a fused kernel (%s); use --transforms library\n%s",
                    nvrtcGetErrorString(result), text ? text : "");
    free(text);
    return WR_NO_RESOURCE;
}

static wr_status build(nvrtcProgram program, const char *target, wr_log *log, wr_image *out)
{
    char architecture[64];
    (void)snprintf(architecture, sizeof architecture, "%.*s", (int)strcspn(target, " "), target);
    const char *const options[] = {architecture, "-std=c++20", "-default-device", "-w"};
    nvrtcResult result = nvrtcCompileProgram(program, sizeof options / sizeof *options, options);
    if (result == NVRTC_SUCCESS)
        result = nvrtcGetCUBINSize(program, &out->size);
    if (result != NVRTC_SUCCESS)
        return report(program, result, log);
    out->bytes = malloc(out->size);
    if (!out->bytes)
        return wr_out_of_memory(log);
    result = nvrtcGetCUBIN(program, out->bytes);
    return result == NVRTC_SUCCESS ? WR_OK : report(program, result, log);
}

wr_status wr_gpu_compile(const wr_runtime *runtime, const char *source, wr_log *log, wr_image *out)
{
    const wr_embedded headers = wr_embedded_headers();
    nvrtcProgram program;
    const nvrtcResult result = nvrtcCreateProgram(&program, source, "kernel.cu", headers.count,
                                                  headers.texts, headers.names);
    if (result != NVRTC_SUCCESS)
        return wr_fail(log, WR_NO_RESOURCE, "NVRTC failed: %s", nvrtcGetErrorString(result));
    const wr_status status = build(program, runtime->target, log, out);
    nvrtcDestroyProgram(&program);
    return status;
}
