/* An AB2 run stops storing its pressure, and derives it from the history when it is wanted. */
#include "support/fields.h"

#include <stdlib.h>

enum { NX = 24, NY = 16, NZ = 13, CELLS = NX * NY * NZ };

static void open_pair(test_flow *stored, test_flow *derived, bool cfl_step)
{
    for (test_flow *t = stored; t; t = t == stored ? derived : NULL) {
        test_flow_configure(t, NX, NY, NZ);
        t->config.time.use_cfl_dt = cfl_step;
        test_flow_open(t, WR_DOUBLE, (wr_spectral_options){.fused_axis = WR_FUSE_X});
    }
    stored->flow->slots.needs_pressure = true;
}

static double *pressure_of(test_flow *t)
{
    assert_ok(wr_flow_take_pressure(t->flow));
    return test_get_field(t->spectral, wr_source_whole(t->flow->pressure), wr_centres(t->spectral));
}

static void step_and_compare(test_flow *stored, test_flow *derived, int steps, bool stale)
{
    test_flow_step(stored, steps);
    test_flow_step(derived, steps);
    assert_false(stored->flow->pressure_is_stale);
    assert_int_equal(derived->flow->pressure_is_stale, stale);
    double *want = pressure_of(stored), *got = pressure_of(derived);
    /* The stored one has the round-off of the wind's divergence over dt. */
    assert_near(test_distance(got, want, CELLS), 0, 1e-12);
    free(want);
    free(got);
    want = test_flow_state(stored);
    got = test_flow_state(derived);
    /* The wind comes from two kernels, whose multiply-adds a compiler may fuse differently. */
    assert_near(test_distance(got, want, 3 * (size_t)CELLS), 0, 1e-14);
    free(want);
    free(got);
}

static void the_derived_pressure_is_the_stored_one(void **state)
{
    test_flow stored, derived;
    open_pair(&stored, &derived, *(bool *)*state);
    step_and_compare(&stored, &derived, 25, false); /* the start's divergence still shows */
    step_and_compare(&stored, &derived, 12, true);
    step_and_compare(&stored, &derived, 1, true);

    /* A step from a field that may have a divergence needs the last pressure again. */
    test_flow_step(&stored, 3);
    test_flow_step(&derived, 3);
    stored.flow->solenoidal = derived.flow->solenoidal = false;
    step_and_compare(&stored, &derived, 1, false);
    test_flow_close(&stored);
    test_flow_close(&derived);
}

int main(void)
{
    bool cfl_step[] = {false, true};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_derived_pressure_is_the_stored_one, &cfl_step[0]),
        cmocka_unit_test_prestate(the_derived_pressure_is_the_stored_one, &cfl_step[1]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
