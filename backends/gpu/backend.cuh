// What the files of a GPU backend share. They use the names that the vendor's "vendor.h" maps.
#pragma once

#include "vendor.h"

#include "fused/runtime.h"

// A launch of a plain kernel's `symbol`, or else of a module's `function`.
struct wr_gpu_launch {
    static constexpr int MOST_ARGUMENTS = 3;
    const void *symbol;
    gpuFunction_t function;
    dim3 blocks, threads;
    unsigned shared_bytes;
    int argument_count;
    const void *arguments[MOST_ARGUMENTS];
    size_t sizes[MOST_ARGUMENTS];
    bool beside_last = false; // it need not wait for the launch just before it
};

// Launches that are held back, to be started together.
struct wr_deferred_launches {
    virtual wr_status add(const wr_gpu_launch &launch) = 0;
    virtual wr_status clear(unsigned *words, size_t count) = 0;
    virtual wr_status flush() = 0;
    virtual ~wr_deferred_launches() = default;
};

// The kernels of one precision. Each call only queues its work.
struct wr_gpu_kernels {
    wr_status (*launch[WR_KERNEL_COUNT])(wr_backend *be, wr_box box, const void *args);
    wr_status (*reduce[WR_REDUCTION_COUNT])(wr_backend *be, wr_box box, const void *args,
                                            double *out);
    gpuError_t (*try_loading)();
};

enum { WR_REDUCTION_BLOCKS = 2048 }; // `partial` holds WR_MAX_REDUCED values for each

const wr_gpu_kernels *wr_gpu_kernels_double();
const wr_gpu_kernels *wr_gpu_kernels_single();

struct wr_backend {
    wr_log *log;
    wr_precision precision;
    gpuDeviceProp properties;
    gpuStream_t stream;
    gpuStream_t side_stream; // for copies between ranks
    gpuStream_t pair_stream; // for the second of a pair of launches
    gpuEvent_t pair_event;
    wr_deferred_launches *deferred; // or null
    double *partial;
    bool narrow_groups; // a fused route keeps less than a full run of columns side by side
    bool managed;
    size_t managed_room; // bytes that may still be granted
};

// Whatever else uses the stream, or waits for it, calls this first.
inline wr_status wr_gpu_flush(wr_backend *be)
{
    return be->deferred ? be->deferred->flush() : WR_OK;
}

inline gpuEvent_t wr_gpu_event(wr_event *event)
{
    return reinterpret_cast<gpuEvent_t>(event);
}

// All but the kernels and the fused route. The directive backends build on this too.
wr_backend_ops wr_gpu_base_ops();

wr_status wr_gpu_check(wr_backend *be, gpuError_t error, const char *doing);
wr_status wr_gpu_copy(wr_backend *be, gpuStream_t stream, wr_direction direction, wr_slice slice);

void wr_gpu_add_peer_ops(wr_backend_ops *ops);

wr_status wr_gpu_fft_plan(wr_backend *be, wr_fft_shape shape, wr_fft **out, size_t *work_bytes);
wr_status wr_gpu_fft_run(wr_backend *be, wr_fft *plan, void *planes, void *work);
void wr_gpu_fft_destroy(wr_backend *be, wr_fft *plan);

wr_status wr_gpu_check_module(wr_backend *be, gpuModuleResult result, const char *doing);
const wr_fused_ops *wr_gpu_fused_ops();
