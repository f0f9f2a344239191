#include "fused/overrides.h"

#include "device/kernel_list.h"
#include "terms.h"

#include <stdio.h>

static bool is_smooth(int n)
{
    for (int prime = 2; prime <= 5; prime++)
        while (n % prime == 0)
            n /= prime;
    return n == 1;
}

static bool stage_fits(const wr_grid_plan *grid, wr_stage_kind kind, wr_term_shape shape)
{
    const wr_job job = {.name = "", .shape = shape};
    wr_kernel_plan plan;
    return wr_rank_plans(grid, &(wr_stage){kind, 1, .jobs = &job}, &plan, 1) > 0;
}

#define SHAPE_OF(unused, name) wr_##name##_shape(),

/* Whether the kernels of any run fit. An advance is the largest along the slow axis. */
static bool fits_device(const wr_grid_plan *grid)
{
    const wr_term_shape shapes[] = {WR_TERMS(SHAPE_OF, )};
    for (size_t n = 0; n < sizeof shapes / sizeof *shapes; n++)
        if (!stage_fits(grid, WR_POINTS, shapes[n]))
            return false;
    return stage_fits(grid, WR_ADVANCE, wr_convection_shape());
}

static bool plan_orientation(const wr_runtime *runtime, wr_grid grid, bool swapped,
                             wr_grid_plan *out)
{
    const int na = swapped ? grid.ny : grid.nx, nb = swapped ? grid.nx : grid.ny;
    /* The slow axis needs an even number of padded rows. */
    *out = (wr_grid_plan){.limits = runtime->limits,
                          .complex_bytes = wr_complex_bytes(runtime->precision),
                          .length = {{na, na / 2 * 3}, {nb, nb % 4 ? 2 * nb : nb / 2 * 3}},
                          .cells = grid.nz,
                          .swapped = swapped,
                          .tile = 2};
    while (out->complex_bytes << out->group_shift < WR_RUN_BYTES &&
           wr_columns_fit(out, 2 << out->group_shift))
        out->group_shift++;
    /* A row kernel's block takes two rows of a tile, so a taller one would scatter its loads. */
    while ((out->tile * out->complex_bytes << out->group_shift) < WR_RUN_BYTES &&
           out->tile * out->complex_bytes < WR_RUN_BYTES / 2 && nb % (4 * out->tile) == 0)
        out->tile *= 2;
    wr_override_layout(out);
    return fits_device(out);
}

static void name_nearest_sizes(const char *key, int n, char *text, size_t size)
{
    int below = n, above = n;
    while (below > 2 && !is_smooth(below))
        below -= 2;
    while (!is_smooth(above))
        above += 2;
    text[0] = '\0';
    if (above != n)
        (void)snprintf(text, size, "; for %s = %d the nearest are %d and %d", key, n, below, above);
}

/* Row kernels hold many lines at once, so they take the shorter axis unless that is tiny. Of two
 * equal ones they take that of the narrower cells, whose modes a test filter leaves fewer of. */
static bool prefers_y(wr_grid grid)
{
    if (grid.nx == grid.ny)
        return grid.dy < grid.dx;
    return grid.ny < grid.nx ? grid.nx > 256 : grid.nx < 128 && grid.ny <= 256;
}

wr_status wr_plan_grid(const wr_runtime *runtime, wr_grid grid, wr_fused_axis axis,
                       wr_grid_plan *out)
{
    if (!is_smooth(grid.nx) || !is_smooth(grid.ny)) {
        char x[64], y[64];
        name_nearest_sizes("Nx", grid.nx, x, sizeof x);
        name_nearest_sizes("Ny", grid.ny, y, sizeof y);
        return wr_fail(runtime->log, WR_BAD_INPUT,
                       "the fused transforms need sizes with no prime factor above 5%s%s", x, y);
    }
    const bool swapped = axis == WR_FUSE_AUTO ? prefers_y(grid) : axis == WR_FUSE_Y;
    if (plan_orientation(runtime, grid, swapped, out) ||
        (axis == WR_FUSE_AUTO && plan_orientation(runtime, grid, !swapped, out)))
        return WR_OK;
    return wr_fail(
        runtime->log, WR_BAD_INPUT,
        "the lines of a %d x %d plane do not fit in the device's %d kB of shared memory%s", grid.nx,
        grid.ny, runtime->limits.block_shared_bytes / 1024,
        axis == WR_FUSE_AUTO ? "" : " with this fused_axis");
}
