#include "spectral/scratch.h"

#include "spectral/route.h"

#include <assert.h>

enum { ALIGNMENT = 256 };

void wr_scratch_reserve(wr_spectral *spectral, size_t bytes)
{
    wr_route *route = spectral->route;
    assert(!route->scratch);
    if (bytes > route->scratch_bytes)
        route->scratch_bytes = wr_borrowed_bytes(bytes);
}

size_t wr_borrowed_bytes(size_t bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

size_t wr_borrowed_spectrum_bytes(const wr_spectral *spectral, int levels)
{
    return wr_borrowed_bytes(wr_spectrum_bytes(spectral, levels));
}

size_t wr_borrowed_planes_bytes(const wr_spectral *spectral, int levels)
{
    return wr_borrowed_bytes(wr_planes_bytes(spectral, levels));
}

size_t wr_scratch_left(const wr_spectral *spectral)
{
    return spectral->route->scratch_bytes - spectral->route->scratch_lent;
}

void *wr_borrow(wr_spectral *spectral, size_t bytes)
{
    wr_route *route = spectral->route;
    if (wr_borrowed_bytes(bytes) > wr_scratch_left(spectral))
        __builtin_trap(); /* also in release builds, which would overwrite a field instead */
    char *memory = route->scratch && bytes ? route->scratch + route->scratch_lent : NULL;
    route->scratch_lent += wr_borrowed_bytes(bytes);
    return memory;
}

wr_spectrum wr_borrow_spectrum(wr_spectral *spectral, wr_levels levels)
{
    return (wr_spectrum){wr_borrow(spectral, wr_spectrum_bytes(spectral, levels.count)),
                         wr_mode_count(spectral->layout), levels.first};
}

wr_planes wr_borrow_planes(wr_spectral *spectral, wr_levels levels)
{
    return (wr_planes){wr_borrow(spectral, wr_planes_bytes(spectral, levels.count)),
                       wr_point_count(spectral->layout), levels.first};
}

void wr_scratch_restore(wr_spectral *spectral, size_t left)
{
    spectral->route->scratch_lent = spectral->route->scratch_bytes - left;
}

wr_status wr_for_each_slab(wr_spectral *spectral, wr_levels levels, int depth,
                           wr_status (*work)(void *context, wr_levels slab), void *context)
{
    const size_t left = wr_scratch_left(spectral);
    const int end = levels.first + levels.count;
    wr_status status = WR_OK;
    for (int first = levels.first; first < end && status == WR_OK; first += depth) {
        status = work(context, (wr_levels){first, wr_min_int(depth, end - first)});
        wr_scratch_restore(spectral, left);
    }
    return status;
}
