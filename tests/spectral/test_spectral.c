/* Transforms of known modes, and the host's view of a level, on both layouts. */
#include "spectral/exchange.h"
#include "support/fields.h"

#include <stdlib.h>

enum { NX = 24, NY = 16, NZ = 3, POINTS = NX * NY, MODE_REALS = (NX + 2) * NY };
static const double lx = 3, ly = 5;

static wr_spectral *open_with(wr_fused_axis axis, wr_spectrum *field)
{
    wr_spectral *spectral = test_spectral(wr_grid_make(NX, NY, NZ, lx, ly, 1), WR_DOUBLE,
                                          (wr_spectral_options){.fused_axis = axis});
    assert_ok(wr_spectrum_alloc(spectral, wr_faces(spectral), field));
    assert_ok(wr_spectral_commit(spectral));
    return spectral;
}

/* The mode (3, -2), or its derivative along an axis, plus 7 times the level. */
static double wave(int n, int axis)
{
    const int i = n % NX, j = n / NX % NY, level = n / POINTS;
    const double kx = 2 * WR_PI / lx * 3, ky = 2 * WR_PI / ly * -2;
    const double phase = kx * i * lx / NX + ky * j * ly / NY + 0.4;
    if (axis < 0)
        return cos(phase) + 7 * level;
    return axis == WR_Z ? (level > 0) * 7.0 * NZ : -(axis == WR_X ? kx : ky) * sin(phase);
}

/* Without a tendency, the flow's history is minus the gradient of its pressure. */
static void derivatives_of_a_known_mode(void **state)
{
    test_flow t;
    test_flow_configure(&t, NX, NY, NZ);
    t.config.domain.lx = lx;
    t.config.domain.ly = ly;
    test_flow_open(&t, WR_DOUBLE, (wr_spectral_options){.fused_axis = *(wr_fused_axis *)*state});
    wr_spectral *spectral = t.spectral;
    const wr_spectrum field = t.flow->pressure;
    double values[NZ * POINTS], got[POINTS];
    for (int n = 0; n < NZ * POINTS; n++)
        values[n] = wave(n, -1);
    test_put_field(spectral, field, wr_centres(spectral), values);
    for (int axis = WR_X; axis <= WR_Z; axis++)
        for (int level = 0; level < NZ; level++) {
            assert_ok(wr_flow_get_history(t.flow, axis, level, got));
            for (int n = 0; n < POINTS; n++)
                assert_near(-got[n], wave(level * POINTS + n, axis), 1e-12);
        }

    /* On the host it is in row NY - 2 and column 3, whatever the layout. */
    double modes[MODE_REALS], means[NZ];
    assert_ok(wr_get_modes(spectral, WR_AT_state, field, 0, modes));
    const int place = (NY - 2) * (NX + 2) + 2 * 3;
    for (int n = 0; n < MODE_REALS; n++)
        assert_near(modes[n], n == place ? cos(0.4) / 2 : n == place + 1 ? sin(0.4) / 2 : 0, 1e-14);
    assert_ok(wr_get_plane_means(spectral, field, wr_centres(spectral), means));
    for (int level = 0; level < NZ; level++)
        assert_near(means[level], 7 * level, 1e-14);
    test_flow_close(&t);
}

static void nyquist_modes_are_kept_or_dropped(void **state)
{
    wr_spectrum field;
    wr_spectral *spectral = open_with(*(wr_fused_axis *)*state, &field);
    const wr_levels level = {1, 1};
    double values[POINTS], *peak, got_peak;
    for (int n = 0; n < POINTS; n++) {
        const int i = n % NX, j = n / NX;
        values[n] = -2 + (i % 2 ? -1 : 1) * cos(2 * WR_PI * j / NY) +
                    (j % 2 ? -3 : 3) * sin(2 * WR_PI * i / NX);
    }
    test_put_field(spectral, field, level, values);
    double *whole = test_get_field(spectral, wr_source_whole(field), level);
    double *resolved = test_get_field(spectral, wr_source_resolved(field), level);
    for (int n = 0; n < POINTS; n++) {
        assert_near(whole[n], values[n], 1e-14);
        assert_near(resolved[n], -2, 1e-14);
    }
    assert_ok(wr_alloc(spectral->device, sizeof *peak, &peak));
    const wr_source source = wr_source_whole(field);
    assert_ok(wr_find_peak(spectral, &source, 1, wr_faces(spectral), peak));
    assert_ok(wr_download(spectral->device, WR_AT_cfl, &got_peak, peak, sizeof got_peak));
    assert_near(got_peak, 6, 1e-14);
    free(whole);
    free(resolved);
    test_spectral_close(spectral);
}

static void modes_move_between_layouts_without_loss(void **state)
{
    const wr_fused_axis axis = *(wr_fused_axis *)*state;
    wr_spectrum from, to;
    wr_spectral *source = open_with(axis, &from);
    wr_spectral *target = open_with(axis == WR_FUSE_X ? WR_FUSE_Y : WR_FUSE_X, &to);
    const wr_levels level = {2, 1};
    double *values = test_random_values(POINTS, 6), sent[MODE_REALS], returned[MODE_REALS];
    test_put_field(source, from, level, values);
    assert_ok(wr_mirror_modes(source, &from, 1, level));
    assert_ok(wr_get_modes(source, WR_AT_state, from, level.first, sent));
    assert_ok(wr_put_modes(target, WR_AT_state, to, level.first, sent));
    assert_ok(wr_get_modes(target, WR_AT_state, to, level.first, returned));
    assert_memory_equal(sent, returned, sizeof sent);
    double *got = test_get_field(target, wr_source_whole(to), level);
    assert_near(test_distance(got, values, POINTS), 0, 1e-15);
    free(got);
    free(values);
    test_spectral_close(source);
    test_spectral_close(target);
}

static void busy_rows_are_those_of_the_stripes_that_a_range_touches(void **state)
{
    (void)state;
    const wr_layout layout = {.na = 8, .nb = 540}; /* 33 stripes of 16 rows, and one of 12 */
    assert_true(wr_stripes_beside(layout, WR_X, 0, 1) == 0);
    const wr_stripes idle =
        wr_stripes_beside(layout, WR_Y, -2, 3) & wr_stripes_beside(layout, WR_Y, 100, 13);
    assert_int_equal(wr_busy_rows(idle, 540), 16 + 32 + 12);
    const int nth[][2] = {{0, 0}, {15, 15}, {16, 96}, {47, 127}, {48, 528}, {59, 539}};
    for (size_t n = 0; n < sizeof nth / sizeof *nth; n++) {
        assert_int_equal(wr_busy_row(idle, 540, nth[n][0]), nth[n][1]);
        assert_false(wr_row_among(idle, 540, nth[n][1]));
    }
    assert_true(wr_row_among(idle, 540, 16) && wr_row_among(idle, 540, 527));
}

/* A field that is zero but on its last rows goes there and back. The first transform leaves other
 * values in the scratch. */
static void idle_stripes_change_no_result(void **state)
{
    const wr_fused_axis axis = *(wr_fused_axis *)*state;
    wr_spectrum field;
    wr_spectral *spectral = open_with(axis, &field);
    const wr_levels level = {1, 1};
    const wr_stripes idle = wr_stripes_beside(spectral->layout, axis == WR_FUSE_X, -3, 3);
    double *values = test_random_values(POINTS, 7), got[POINTS];
    test_put_field(spectral, field, level, values);
    bool busy[POINTS];
    for (int n = 0; n < POINTS; n++) {
        busy[n] = axis == WR_FUSE_X ? n / NX >= NY - 3 : n % NX >= NX - 3;
        values[n] *= busy[n];
    }
    wr_planes plane;
    assert_ok(wr_planes_alloc(spectral, level, &plane));
    assert_ok(wr_put_plane(spectral, WR_AT_state, plane, level.first, values));
    const wr_sink sink = wr_sink_into(field);
    assert_ok(wr_analyze_force(spectral, &plane, &sink, 1, level, (wr_forcing){0}, idle));
    const wr_source source = wr_source_whole(field);
    test_get_into(spectral, source, level, got);
    assert_near(test_distance(got, values, POINTS), 0, 1e-15);

    assert_ok(wr_fill_planes(spectral, plane, level, 5));
    assert_ok(wr_synthesize_part(spectral, &source, &plane, wr_batch_of(1, level), idle));
    assert_ok(wr_get_plane(spectral, WR_AT_state, plane, level.first, got));
    for (int n = 0; n < POINTS; n++)
        assert_near(busy[n] ? got[n] : 0, values[n], 1e-14);
    free(values);
    test_spectral_close(spectral);
}

int main(void)
{
    wr_fused_axis axes[] = {WR_FUSE_X, WR_FUSE_Y};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(derivatives_of_a_known_mode, &axes[0]),
        cmocka_unit_test_prestate(derivatives_of_a_known_mode, &axes[1]),
        cmocka_unit_test_prestate(nyquist_modes_are_kept_or_dropped, &axes[0]),
        cmocka_unit_test_prestate(nyquist_modes_are_kept_or_dropped, &axes[1]),
        cmocka_unit_test_prestate(modes_move_between_layouts_without_loss, &axes[0]),
        cmocka_unit_test_prestate(modes_move_between_layouts_without_loss, &axes[1]),
        cmocka_unit_test(busy_rows_are_those_of_the_stripes_that_a_range_touches),
        cmocka_unit_test_prestate(idle_stripes_change_no_result, &axes[0]),
        cmocka_unit_test_prestate(idle_stripes_change_no_result, &axes[1]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
