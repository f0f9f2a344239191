#include "flow/test_filter.h"

#include "spectral/exchange.h"

typedef struct filter_shape {
    int kind;
    double width;
} filter_shape;

static double gain_of(const void *context, double kx, double ky, bool nyquist)
{
    const filter_shape *shape = context;
    const double k2 = kx * kx + ky * ky, width = shape->width;
    if (nyquist)
        return 0;
    if (shape->kind == WR_FILTER_SHARP) {
        /* Modes can lie on the cut-off itself; this order of operations rounds as LESGO does. */
        const double cutoff = WR_PI / width;
        return k2 < cutoff * cutoff;
    }
    if (shape->kind == WR_FILTER_GAUSSIAN)
        return exp(-width * width * k2 / 24);
    /* LESGO's guard against 0 / 0, which also leaves the modes on the axes unfiltered. */
    const double guard = 1e-8F, x = kx * width / 2, y = ky * width / 2;
    return (sin(x) * sin(y) + guard) / (x * y + guard);
}

wr_status wr_test_filter_create(wr_spectral *spectral, int kind, int ratio, wr_test_filter *out)
{
    const filter_shape shape = {kind, ratio * sqrt(spectral->grid.dx * spectral->grid.dy)};
    return wr_make_mode_table(spectral, gain_of, &shape, &out->gain, &out->band);
}
