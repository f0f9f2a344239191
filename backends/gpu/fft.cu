// Batched 2-D real transforms from the vendor's library, which cannot make use of a band.
#include "backend.cuh"

#include <new>

struct wr_fft {
    gpufftHandle handle;
    gpufftType type;
};

static wr_status check(wr_backend *be, gpufftResult result, const char *doing)
{
    if (result == GPUFFT_SUCCESS)
        return WR_OK;
    return wr_fail(be->log, WR_NO_RESOURCE, "the FFT library failed with error %d while %s",
                   static_cast<int>(result), doing);
}

static wr_status make_plan(wr_backend *be, wr_fft_shape shape, wr_fft *plan, size_t *work_bytes)
{
    const long long width = shape.columns / 2 + 1, modes = width * shape.rows;
    long long size[] = {shape.rows, shape.columns};
    long long spectral[] = {shape.rows, width}, physical[] = {shape.rows, 2 * width};
    WR_TRY(check(be, gpufftSetAutoAllocation(plan->handle, 0), "planning"));
    WR_TRY(check(be,
                 gpufftMakePlanMany64(
                     plan->handle, 2, size, shape.inverse ? spectral : physical, 1,
                     shape.inverse ? modes : 2 * modes, shape.inverse ? physical : spectral, 1,
                     shape.inverse ? 2 * modes : modes, plan->type, shape.planes, work_bytes),
                 "planning"));
    return check(be, gpufftSetStream(plan->handle, be->stream), "planning");
}

wr_status wr_gpu_fft_plan(wr_backend *be, wr_fft_shape shape, wr_fft **out, size_t *work_bytes)
{
    const gpufftType types[2][2] = {{GPUFFT_D2Z, GPUFFT_Z2D}, {GPUFFT_R2C, GPUFFT_C2R}};
    gpufftHandle handle;
    WR_TRY(check(be, gpufftCreate(&handle), "planning"));
    wr_fft plan = {handle, types[be->precision == WR_SINGLE][shape.inverse]};
    wr_status status = make_plan(be, shape, &plan, work_bytes);
    if (status == WR_OK && !(*out = new (std::nothrow) wr_fft(plan)))
        status = wr_out_of_memory(be->log);
    if (status != WR_OK)
        (void)gpufftDestroy(handle);
    return status;
}

static gpufftResult execute(const wr_fft *plan, void *planes)
{
    switch (plan->type) {
    case GPUFFT_D2Z:
        return gpufftExecD2Z(plan->handle, static_cast<double *>(planes),
                             static_cast<double2 *>(planes));
    case GPUFFT_Z2D:
        return gpufftExecZ2D(plan->handle, static_cast<double2 *>(planes),
                             static_cast<double *>(planes));
    case GPUFFT_R2C:
        return gpufftExecR2C(plan->handle, static_cast<float *>(planes),
                             static_cast<float2 *>(planes));
    default:
        return gpufftExecC2R(plan->handle, static_cast<float2 *>(planes),
                             static_cast<float *>(planes));
    }
}

wr_status wr_gpu_fft_run(wr_backend *be, wr_fft *plan, void *planes, void *work)
{
    WR_TRY(wr_gpu_flush(be));
    if (work)
        WR_TRY(check(be, gpufftSetWorkArea(plan->handle, work), "transforming"));
    return check(be, execute(plan, planes), "transforming");
}

void wr_gpu_fft_destroy(wr_backend *, wr_fft *plan)
{
    (void)gpufftDestroy(plan->handle);
    delete plan;
}
