// Loads and launches the kernels that the fused route compiles.
#include "backend.cuh"
#include "compiler.h"
#include "fused/plan.h"

#include <new>

wr_status wr_gpu_check_module(wr_backend *be, gpuModuleResult result, const char *doing)
{
    if (result == gpuModuleSuccess)
        return WR_OK;
    return wr_fail(be->log, WR_NO_RESOURCE, WR_GPU_RUNTIME " failed while %s a kernel: %s", doing,
                   gpuModuleErrorString(result));
}

namespace
{

// On a larger grid the gaps between kernels are under 1% of a step.
constexpr long long MOST_DEFERRED_CELLS = 1 << 23;

struct Module {
    gpuModule_t module;
    gpuFunction_t function;
};

wr_status load(wr_backend *be, wr_image image, wr_launch_shape shape, void **kernel, int *resident)
{
    gpuModule_t module;
    WR_TRY(wr_gpu_check_module(be, gpuModuleLoadData(&module, image.bytes), "loading"));
    Module *loaded = new (std::nothrow) Module{module, nullptr};
    if (!loaded) {
        (void)gpuModuleUnload(module);
        return wr_out_of_memory(be->log);
    }
    *kernel = loaded;
    WR_TRY(wr_gpu_check_module(
        be, gpuModuleGetFunction(&loaded->function, module, "wr_fused_kernel"), "loading"));
    WR_TRY(wr_gpu_check_module(be, gpuModuleAllowShared(loaded->function, shape.shared_bytes),
                               "loading"));
    return wr_gpu_check_module(
        be, gpuModuleOccupancy(resident, loaded->function, shape.threads, shape.shared_bytes),
        "loading");
}

wr_status mark(wr_backend *be, gpuStream_t stream)
{
    return wr_gpu_check(be, gpuEventRecord(be->pair_event, stream), "launching a kernel");
}

wr_status await_mark(wr_backend *be, gpuStream_t stream)
{
    return wr_gpu_check(be, gpuStreamWaitEvent(stream, be->pair_event, 0), "launching a kernel");
}

wr_status launch(wr_backend *be, void *kernel, unsigned blocks, wr_launch_shape shape,
                 wr_pairing pairing, const wr_fused_call *call)
{
    const gpuFunction_t function = static_cast<Module *>(kernel)->function;
    const bool second = pairing == WR_SECOND_OF_PAIR;
    if (be->deferred)
        return be->deferred->add({nullptr,
                                  function,
                                  blocks,
                                  shape.threads,
                                  static_cast<unsigned>(shape.shared_bytes),
                                  1,
                                  {call},
                                  {sizeof *call},
                                  second});
    const gpuStream_t stream = second ? be->pair_stream : be->stream;
    if (pairing != WR_ALONE)
        WR_TRY(second ? await_mark(be, stream) : mark(be, stream));
    void *arguments[] = {const_cast<wr_fused_call *>(call)};
    WR_TRY(
        wr_gpu_check_module(be,
                            gpuModuleLaunchKernel(function, blocks, 1, 1, shape.threads, 1, 1,
                                                  shape.shared_bytes, stream, arguments, nullptr),
                            "launching"));
    if (!second)
        return WR_OK;
    WR_TRY(mark(be, stream));
    return await_mark(be, be->stream);
}

void unload(wr_backend *be, void *kernel)
{
    Module *loaded = static_cast<Module *>(kernel);
    (void)wr_gpu_flush(be);
    (void)gpuStreamSynchronize(be->stream);
    delete be->deferred; // it may name this kernel
    be->deferred = nullptr;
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
    WR_TRY(wr_gpu_check_target(&runtime));
    WR_TRY(wr_fused_route_create(&runtime, grid, axis, out, layout));
    be->narrow_groups |= wr_complex_bytes(be->precision) << layout->block_shift < WR_RUN_BYTES;
    if (!be->deferred && static_cast<long long>(grid.nx) * grid.ny * grid.nz <= MOST_DEFERRED_CELLS)
        be->deferred = gpuDeferLaunches(be);
    return WR_OK;
}

} // namespace

const wr_fused_ops *wr_gpu_fused_ops()
{
    static const wr_fused_ops ops = WR_FUSED_ROUTE_OPS(create);
    return &ops;
}
