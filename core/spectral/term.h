/* How a piece of work that passes through physical space is described, once, for both routes.
 *
 * A term `name` of WR_TERMS has arguments wr_<name>_args and five functions:
 *
 *   wr_term_shape wr_<name>_shape(void)
 *   wr_complex wr_<name>_input(args, int field, wr_mode mode, int tick)
 *       The spectral work before the inverse transforms. A branch here holds up the loads.
 *   void wr_<name>_point(args, wr_site site, const wr_real *in, wr_real *carry, wr_real *out)
 *       The work at one point. It may read and write stored planes at site.point.
 *   void wr_<name>_output(args, int field, wr_mode mode, int tick, wr_complex value)
 *       The spectral work after the forward transforms.
 *   const wr_real *wr_<name>_stream(args, int field, int tick)
 *       A stored plane whose value `point` gets in site.streamed, fetched early; null gives 1.
 *
 * A march calls them tick by tick; for most terms a tick is a level. `carry` starts as zeros and
 * takes values from one tick to the next at the same point. */
#pragma once

#include "spectral/layout.h"

enum {
    WR_MAX_INPUTS = 21,
    WR_MAX_CARRIED = 12,
    WR_MAX_OUTPUTS = 12,
    WR_MAX_STREAMS = 3,
    WR_MAX_COMPONENTS = 4
};

typedef struct wr_term_shape {
    bool padded;      /* works on a grid that is fine enough to dealias a product */
    bool nyquist_in;  /* the inputs' Nyquist modes count; otherwise they are taken as zero */
    bool nyquist_out; /* the outputs' Nyquist modes are wanted */
    bool has_edges;   /* `point` has a variant for the ticks next to the floor and the top */
    int inputs;
    int slopes;      /* this many first inputs are followed by their d/dx, then by their d/dy */
    int late_inputs; /* this many last inputs come in a second phase, which saves registers */
    int carried;
    int reach; /* ticks that must run before `carry` no longer depends on its start */
    int outputs;
    int streams;
    /* On a tick that is no edge, the first two outputs and the last add up to zero, so a route need
     * not transform all three. Only the fluxes of a time advance may say so. */
    bool traceless;
    bool local; /* a job may name rows on which it has nothing to do */
    bool peaks; /* out[outputs] is a value whose maximum over the march a job may ask for */
} wr_term_shape;

typedef struct wr_site {
    int tick;
    int point; /* index in a stored plane; meaningless in a padded term */
    int phase; /* 1 when `in` holds the late inputs, from in[0] on */
    bool edge; /* ticks 0, 1 and `cells` of a shape with edges; a constant in the code that runs */
    const wr_real *streamed;
} wr_site;

/* The fields that `point` gets, in all phases. */
WR_CONSTEXPR int wr_term_width(wr_term_shape shape)
{
    return shape.inputs + 2 * shape.slopes;
}

/* A carry that only joins the two phases of a tick is not kept in memory. */
WR_CONSTEXPR int wr_kept_carry(wr_term_shape shape)
{
    return shape.reach > 0 ? shape.carried : 0;
}

WR_INLINE wr_real wr_streamed(const wr_real *plane, int point)
{
    return plane ? plane[point] : 1;
}

WR_CONSTEXPR bool wr_is_edge(int tick, int cells)
{
    return tick <= 1 || tick >= cells;
}

WR_CONSTEXPR bool wr_edge_tick(wr_term_shape shape, int tick, int cells)
{
    return shape.has_edges && wr_is_edge(tick, cells);
}

/* Defines all the work at a point, for a route that has every input at once. */
#define WR_DEFINE_WHOLE_POINT(unused, name)                                                        \
    WR_INLINE void wr_##name##_whole_point(const wr_##name##_args *a, wr_site site,                \
                                           const wr_real *in, wr_real *carry, wr_real *out)        \
    {                                                                                              \
        const wr_term_shape shape = wr_##name##_shape();                                           \
        wr_##name##_point(a, site, in, carry, out);                                                \
        site.phase = 1;                                                                            \
        if (shape.late_inputs)                                                                     \
            wr_##name##_point(a, site, in + shape.inputs - shape.late_inputs, carry, out);         \
    }

/* Definitions for the parts that a term does not have. */
#define WR_NO_INPUT(name)                                                                          \
    WR_INLINE wr_complex wr_##name##_input(const wr_##name##_args *a, int field, wr_mode mode,     \
                                           int tick)                                               \
    {                                                                                              \
        (void)a, (void)field, (void)mode, (void)tick;                                              \
        return wr_complex_of(0, 0);                                                                \
    }
#define WR_NO_OUTPUT(name)                                                                         \
    WR_INLINE void wr_##name##_output(const wr_##name##_args *a, int field, wr_mode mode,          \
                                      int tick, wr_complex value)                                  \
    {                                                                                              \
        (void)a, (void)field, (void)mode, (void)tick, (void)value;                                 \
    }
#define WR_NO_STREAM(name)                                                                         \
    WR_INLINE const wr_real *wr_##name##_stream(const wr_##name##_args *a, int field, int tick)    \
    {                                                                                              \
        (void)a, (void)field, (void)tick;                                                          \
        return (const wr_real *)0;                                                                 \
    }
