/* The fringe that relaxes before the projection. A tick is a level. Each term has a variant with
 * theta, so that the compiler knows which field a plane holds. */
#pragma once

#include "models/inflow/fringe_terms.h"

/* What the projection will leave of a field, if the pressure stays as it was. */
WR_INLINE wr_complex wr_forecast(const wr_fringe_args *a, int field, wr_mode mode, int level)
{
    const wr_complex here = *wr_coefficient(a->pressure, level, mode.index);
    const wr_complex below =
        *wr_coefficient(a->pressure, wr_max_int(level - (field == WR_Z), 0), mode.index);
    const wr_real k = field == WR_X ? mode.kx : field == WR_Y ? mode.ky : 0;
    const wr_complex slope = field == WR_Z
                                 ? wr_difference(below, here, wr_face_rdz(a->column, level))
                                 : wr_derivative(k, here);
    return wr_sub(*wr_coefficient(a->field[field], level, mode.index),
                  wr_scale(WR_REAL(a->dt), slope));
}

WR_INLINE void wr_keep_forecast(const wr_fringe_args *a, int fields, wr_site site,
                                const wr_real *in)
{
    const wr_point point = wr_fringe_point(a, site);
    const int m = wr_column_number(a->columns, point.i, wr_layout_nx(a->layout));
    if (m >= a->columns.count)
        return;
    WR_UNROLL
    for (int field = 0; field < fields; field++)
        *wr_strip_value(&a->strip, field, site.tick, m, point.j) = in[field];
}

/* The change by a backward Euler step of df/dt = rate (target - f), taken on the forecast. Most of
 * a push on a thin band is a gradient, which the projection takes back. Through the pressure, the
 * next step adds that part again, so the rate holds in full however long the step is. */
WR_INLINE void wr_relax(const wr_fringe_args *a, int fields, wr_site site, const wr_real *in,
                        wr_real *change)
{
    const wr_point point = wr_fringe_point(a, site);
    const int m = wr_column_number(a->columns, point.i, wr_layout_nx(a->layout));
    WR_UNROLL
    for (int field = 0; field < fields; field++)
        change[field] = 0;
    if (m >= a->columns.count)
        return;
    const wr_real wind = *wr_strip_value(&a->strip, WR_X, site.tick, m, point.j);
    const int crossed = wind < 0 ? a->columns.count - 1 - m : m;
    const wr_real decay = WR_REAL(a->strength[crossed]) * wr_abs(wind) * WR_REAL(a->dt);
    const wr_real share = decay / (1 + decay);
    WR_UNROLL
    for (int field = 0; field < fields; field++)
        change[field] =
            share * (*wr_strip_value(&a->strip, field, site.tick, m, point.j) - in[field]);
}

/* The parts that all four terms share. */
#define WR_READS_FORECAST(name, fields, changed)                                                   \
    typedef wr_fringe_args wr_##name##_args;                                                       \
    WR_CONSTEXPR wr_term_shape wr_##name##_shape(void)                                             \
    {                                                                                              \
        const wr_term_shape shape = {.inputs = (fields), .outputs = (changed), .local = true};     \
        return shape;                                                                              \
    }                                                                                              \
    WR_INLINE wr_complex wr_##name##_input(const wr_fringe_args *a, int field, wr_mode mode,       \
                                           int tick)                                               \
    {                                                                                              \
        const wr_complex value = wr_forecast(a, field, mode, tick);                                \
        return (changed) ? value : wr_drifted(&a->sideways, mode, value);                          \
    }                                                                                              \
    WR_NO_STREAM(name)

/* Fills a strip. With a dt of 0, it serves a domain that has projected. */
#define WR_DEFINE_FORECAST(name, fields)                                                           \
    WR_READS_FORECAST(name, fields, 0)                                                             \
    WR_INLINE void wr_##name##_point(const wr_fringe_args *a, wr_site site, const wr_real *in,     \
                                     wr_real *carry, wr_real *out)                                 \
    {                                                                                              \
        (void)carry, (void)out;                                                                    \
        wr_keep_forecast(a, fields, site, in);                                                     \
    }                                                                                              \
    WR_NO_OUTPUT(name)

#define WR_DEFINE_RELAXATION(name, fields)                                                         \
    WR_READS_FORECAST(name, fields, fields)                                                        \
    WR_INLINE void wr_##name##_point(const wr_fringe_args *a, wr_site site, const wr_real *in,     \
                                     wr_real *carry, wr_real *out)                                 \
    {                                                                                              \
        (void)carry;                                                                               \
        wr_relax(a, fields, site, in, out);                                                        \
    }                                                                                              \
    WR_INLINE void wr_##name##_output(const wr_fringe_args *a, int field, wr_mode mode, int tick,  \
                                      wr_complex change)                                           \
    {                                                                                              \
        wr_complex *value = wr_coefficient(a->field[field], tick, mode.index);                     \
        *value = wr_incremented(mode.index == 0, *value, change);                                  \
    }

WR_DEFINE_FORECAST(fringe_forecast, 3)
WR_DEFINE_FORECAST(heated_fringe_forecast, WR_FRINGE_FIELDS)
WR_DEFINE_RELAXATION(fringe_relax, 3)
WR_DEFINE_RELAXATION(heated_fringe_relax, WR_FRINGE_FIELDS)
