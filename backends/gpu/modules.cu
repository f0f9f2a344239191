// Loads and launches the kernels that the fused route compiles.
#include "backend.cuh"
#include "compiler.h"

#include <new>

namespace
{

struct Module {
    gpuModule_t module;
    gpuFunction_t function;
};

wr_status check(wr_backend *be, gpuModuleResult result, const char *doing)
{
    if (result == gpuModuleSuccess)
        return WR_OK;
    return wr_fail(be->log, WR_NO_RESOURCE, WR_GPU_RUNTIME " failed while %s a fused kernel: %s",
                   doing, gpuModuleErrorString(result));
}

wr_status load(wr_backend *be, wr_image image, wr_launch_shape shape, void **kernel, int *resident)
{
    gpuModule_t module;
    WR_TRY(check(be, gpuModuleLoadData(&module, image.bytes), "loading"));
    Module *loaded = new (std::nothrow) Module{module, nullptr};
    if (!loaded) {
        (void)gpuModuleUnload(module);
        return wr_out_of_memory(be->log);
    }
    *kernel = loaded;
    WR_TRY(
        check(be, gpuModuleGetFunction(&loaded->function, module, "wr_fused_kernel"), "loading"));
    WR_TRY(check(be, gpuModuleAllowShared(loaded->function, shape.shared_bytes), "loading"));
    return check(be,
                 gpuModuleOccupancy(resident, loaded->function, shape.threads, shape.shared_bytes),
                 "loading");
}

wr_status launch(wr_backend *be, void *kernel, unsigned blocks, wr_launch_shape shape,
                 const wr_fused_call *call)
{
    void *arguments[] = {const_cast<wr_fused_call *>(call)};
    return check(be,
                 gpuModuleLaunchKernel(static_cast<Module *>(kernel)->function, blocks, 1, 1,
                                       shape.threads, 1, 1, shape.shared_bytes, be->stream,
                                       arguments, nullptr),
                 "launching");
}

void unload(wr_backend *be, void *kernel)
{
    Module *loaded = static_cast<Module *>(kernel);
    (void)gpuStreamSynchronize(be->stream);
    (void)gpuModuleUnload(loaded->module);
    delete loaded;
}

wr_status create(wr_backend *be, wr_grid grid, wr_fused_axis axis, wr_fused **out,
                 wr_layout *layout)
{
    const gpuDeviceProp &device = be->properties;
    wr_runtime runtime = {
        .backend = be,
        .ops = wr_plugin_backend(),
        .log = be->log,
        .precision = be->precision,
        .limits = {device.multiProcessorCount, device.warpSize, device.maxThreadsPerBlock,
                   gpuRegisters(device), gpuBlockSharedBytes(device), gpuSharedBytes(device)},
        .target = "",
        .compile = wr_gpu_compile,
        .load = load,
        .launch = launch,
        .unload = unload,
        .card = "",
    };
    (void)snprintf(runtime.card, sizeof runtime.card, "%.127s", device.name);
    char architecture[40];
    gpuNameArchitecture(device, architecture, sizeof architecture);
    wr_gpu_name_target(architecture, &runtime);
    return wr_fused_route_create(&runtime, grid, axis, out, layout);
}

} // namespace

const wr_fused_ops *wr_gpu_fused_ops()
{
    static const wr_fused_ops ops = WR_FUSED_ROUTE_OPS(create);
    return &ops;
}
