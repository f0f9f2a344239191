// The table of the CUDA or the HIP backend: the base, with kernels and the fused route.
#include "backend.cuh"

namespace
{

const wr_gpu_kernels *kernels(const wr_backend *be)
{
    return be->precision == WR_SINGLE ? wr_gpu_kernels_single() : wr_gpu_kernels_double();
}

wr_status launch(wr_backend *be, wr_kernel_id id, wr_box box, const void *args)
{
    return kernels(be)->launch[id](be, box, args);
}

wr_status reduce(wr_backend *be, wr_reduction_id id, wr_box box, const void *args, double *out)
{
    return kernels(be)->reduce[id](be, box, args, out);
}

wr_backend_ops whole_table()
{
    wr_backend_ops ops = wr_gpu_base_ops();
    ops.launch = launch;
    ops.reduce = reduce;
    ops.fused = wr_gpu_fused_ops();
    return ops;
}

} // namespace

const wr_backend_ops *wr_plugin_backend(void)
{
    static const wr_backend_ops ops = whole_table();
    return &ops;
}
