/* Every route, layout and slab depth gives the answer of the plainest one. With three arguments,
 * NX NY NZ, it compares the routes on that grid alone. */
#include "support/fields.h"

#include <stdlib.h>

enum { STEPS = 5 };

typedef struct setting {
    int nx, ny, nz, model, filter, floor, top;
    wr_spectral_options options;
} setting;

static double *state_after_steps(const setting *s, wr_precision precision,
                                 wr_spectral_options options)
{
    test_flow t;
    test_flow_configure(&t, s->nx, s->ny, s->nz);
    t.config.model.sgs = s->model != 0;
    t.config.model.molec = s->model == 0;
    t.config.model.nu_molec = s->model == 0 ? 4.5 : 1e-5;
    t.config.model.sgs_model = s->model;
    t.config.model.ifilter = s->filter;
    t.config.model.cs_count = t.config.model.dyn_init = 2;
    t.config.flow_cond.lbc_mom = s->floor;
    t.config.flow_cond.ubc_mom = s->top;
    t.config.flow_cond.mean_p_force_y = 0.3;
    t.config.time.use_cfl_dt = true;
    test_flow_open(&t, precision, options);
    test_flow_step(&t, STEPS - 2);
    t.flow->solenoidal = false; /* so that the next update takes the general terms */
    test_flow_step(&t, 2);
    double *state = test_flow_state(&t);
    test_flow_close(&t);
    return state;
}

static void compare(const setting *s, wr_precision precision, double tolerance)
{
    const wr_spectral_options plainest = {WR_TRANSFORMS_LIBRARY, WR_FUSE_X, 2};
    double *want = state_after_steps(s, WR_DOUBLE, plainest);
    double *got = state_after_steps(s, precision, s->options);
    const size_t cells = (size_t)s->nx * s->ny * s->nz;
    double worst = 0;
    for (int field = 0; field < 6; field++)
        worst = wr_max(worst, test_distance(got + field * cells, want + field * cells, cells));
    print_message("%d x %d x %d, model %d: %.1e\n", s->nx, s->ny, s->nz, s->model, worst);
    assert_near(worst, 0, tolerance);
    free(want);
    free(got);
}

static void agrees_to_round_off(void **state)
{
    compare(*state, WR_DOUBLE, 1e-11);
}

/* The plans that only very long rows would get: in two or three turns, with mirrored threads. */
static void agrees_when_split(void **state)
{
    setenv(
        "WINDROW_FUSED_TUNING",
        "convection.points=6:1:1:4:32:1:0:1:0:3:1 solenoidal_stress.points=4:3:1:2:32:1:0:0:1:2:1 "
        "solenoidal_products.points=8:1:1:3:32:1:0:1:0:2:0 peak.points=6:2:1:2:32:1:0:1:0:3:1 "
        "solenoidal_germano.points=8:1:1:3:32:1:0:1:0:2:1",
        1);
    agrees_to_round_off(state);
    unsetenv("WINDROW_FUSED_TUNING");
}

/* Those of padded columns that are too long for shared memory: in two or three turns. */
static void agrees_with_columns_in_turns(void **state)
{
    setenv("WINDROW_FUSED_TUNING",
           "advance=8:2:1:2:2:1:1:0:0:2 stress.inverse=4:2:2:2:1:1:1:0:0:3 "
           "solenoidal_stress.inverse=8:2:1:2:2:1:1:0:0:2",
           1);
    agrees_to_round_off(state);
    unsetenv("WINDROW_FUSED_TUNING");
}

/* Those of very long columns and very many levels: a column to a block, and two modes to one of
 * the projection. */
static void agrees_with_single_columns(void **state)
{
    setenv("WINDROW_FUSED_TUNING", "layout=0:4 project=::::2", 1);
    agrees_to_round_off(state);
    unsetenv("WINDROW_FUSED_TUNING");
}

static void agrees_in_single_precision(void **state)
{
    /* H is a small difference of terms some hundred times as large, each rounded to 6e-8. */
    compare(*state, WR_SINGLE, 1e-4);
}

#define SETTING(name, test, ...)                                                                   \
    {                                                                                              \
        name, test, NULL, NULL, &(setting)                                                         \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static int compare_on_grid(char **size)
{
    const int nx = (int)strtol(size[0], NULL, 10), ny = (int)strtol(size[1], NULL, 10);
    const int nz = (int)strtol(size[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        SETTING("Smagorinsky", agrees_to_round_off, nx, ny, nz, 1, 1, 2, 0, {0}),
        SETTING("Lagrangian", agrees_to_round_off, nx, ny, nz, 5, 1, 2, 2, {.slab_depth = 5}),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(int argc, char **argv)
{
    if (argc == 4)
        return compare_on_grid(argv + 1);
    const struct CMUnitTest tests[] = {
        SETTING("one slab", agrees_to_round_off, 24, 16, 13, 1, 1, 2, 0, {0, WR_FUSE_X, 99}),
        SETTING("slabs of one level", agrees_to_round_off, 24, 16, 13, 1, 2, 0, 2,
                {0, WR_FUSE_X, 1}),
        SETTING("Lagrangian", agrees_to_round_off, 24, 16, 13, 5, 1, 2, 2, {0, WR_FUSE_X, 7}),
        SETTING("plane averages", agrees_to_round_off, 24, 16, 13, 2, 1, 0, 0, {0, WR_FUSE_X, 3}),
        SETTING("swapped axes", agrees_to_round_off, 10, 18, 7, 4, 3, 2, 2, {0, WR_FUSE_Y, 3}),
        SETTING("no subgrid model", agrees_to_round_off, 10, 18, 7, 0, 1, 1, 1, {0, WR_FUSE_Y, 4}),
        SETTING("a long slow axis", agrees_to_round_off, 1280, 4, 4, 1, 1, 2, 0, {0, WR_FUSE_Y, 0}),
        SETTING("a long fast axis", agrees_to_round_off, 480, 6, 4, 1, 1, 2, 0, {0, WR_FUSE_X, 0}),
        SETTING("rows in turns", agrees_when_split, 24, 16, 13, 5, 1, 2, 2, {0, WR_FUSE_X, 7}),
        SETTING("columns in turns", agrees_with_columns_in_turns, 12, 32, 5, 1, 1, 2, 2,
                {0, WR_FUSE_X, 3}),
        SETTING("single columns", agrees_with_single_columns, 12, 32, 13, 1, 1, 2, 0,
                {0, WR_FUSE_X, 5}),
        SETTING("single", agrees_in_single_precision, 24, 16, 13, 1, 1, 2, 0, {0, WR_FUSE_Y, 3}),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
