/* The calls into LLVM's OpenMP runtime. */
#include "runtime.h"

#include <omp.h>
#include <stdint.h>

bool wr_openmp_start(int device)
{
    /* A device whose architecture these kernels were not built for is not counted. */
    if (omp_get_num_devices() <= device)
        return false;
    omp_set_default_device(device);
    int on_host = 1;
#pragma omp target map(from : on_host)
    on_host = omp_is_initial_device();
    return !on_host;
}

void *wr_openmp_alloc(size_t bytes)
{
    return omp_target_alloc(bytes, omp_get_default_device());
}

void wr_openmp_free(void *memory)
{
    omp_target_free(memory, omp_get_default_device());
}

#ifdef WR_STAND_IN
#define SPREAD_OVER_DEVICE _Pragma("omp target is_device_ptr(items)")
#else
#define SPREAD_OVER_DEVICE _Pragma("omp target teams distribute parallel for is_device_ptr(items)")
#endif

/* omp_target_memset would send the zeros from the host. */
void wr_openmp_zero(void *memory, size_t bytes)
{
    if (((uintptr_t)memory | bytes) % sizeof(uint64_t) == 0) {
        uint64_t *items = memory;
        SPREAD_OVER_DEVICE
        for (size_t n = 0; n < bytes / sizeof *items; n++)
            items[n] = 0;
    } else {
        char *items = memory;
        SPREAD_OVER_DEVICE
        for (size_t n = 0; n < bytes; n++)
            items[n] = 0;
    }
}

bool wr_openmp_copy(wr_direction direction, wr_slice slice)
{
    const int host = omp_get_initial_device(), device = omp_get_default_device();
    for (size_t row = 0; row < slice.rows; row++)
        if (omp_target_memcpy(slice.to, slice.from, slice.row_bytes, row * slice.to_pitch,
                              row * slice.from_pitch, direction == WR_TO_HOST ? host : device,
                              direction == WR_TO_DEVICE ? host : device) != 0)
            return false;
    return true;
}
