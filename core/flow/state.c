#include "flow/state.h"

#include "flow/flow.h"
#include "spectral/exchange.h"

bool wr_state_has(const wr_state_io *io, const char *name)
{
    return io->items.saving || wr_archive_has(io->items.archive, name);
}

wr_status wr_pass_level(wr_state_io *io, const char *name, wr_field_shape shape, int level)
{
    if (!io->items.saving)
        return wr_archive_get_level(io->items.archive, name, shape, level, io->plane);
    WR_TRY(wr_collect_level(io->spectral, level, io->plane, (size_t)shape.rows * shape.columns));
    return wr_archive_put_level(io->items.archive, name, shape, level, io->plane);
}

wr_field_shape wr_modes_shape(wr_grid grid, bool on_faces)
{
    return (wr_field_shape){grid.nz + on_faces, grid.ny, grid.nx + 2};
}

wr_status wr_pass_exactly(wr_state_io *io, const wr_state_field *field)
{
    wr_spectral *spectral = io->spectral;
    const bool saving = io->items.saving;
    const wr_coupling point = field->is_pressure ? WR_AT_pressure : WR_AT_state;
    const wr_field_shape shape = wr_modes_shape(spectral->grid, field->on_faces);
    const wr_levels levels =
        saving ? (wr_levels){0, shape.levels} : wr_own_levels(spectral, field->on_faces);
    for (int k = levels.first; io->exact && k < wr_levels_end(levels); k++) {
        if (saving && wr_owns(spectral, k))
            WR_TRY(wr_get_modes(spectral, point, field->modes, k, io->plane));
        WR_TRY(wr_pass_level(io, field->name, shape, k));
        if (!saving)
            WR_TRY(wr_put_modes(spectral, point, field->modes, k, io->plane));
    }
    return WR_OK;
}

wr_status wr_pass_floor_planes(wr_state_io *io, const char *name, wr_planes field, int count)
{
    wr_spectral *spectral = io->spectral;
    const wr_field_shape shape = {count, spectral->grid.ny, spectral->grid.nx};
    if (io->take_memory && wr_is_root(spectral->ranks))
        return io->take_memory(io, name, field.data, wr_planes_bytes(spectral, count));
    for (int n = 0; n < count && wr_is_root(spectral->ranks); n++)
        if (io->items.saving) {
            WR_TRY(wr_get_plane(spectral, WR_AT_state, field, n, io->plane));
            WR_TRY(wr_archive_put_level(io->items.archive, name, shape, n, io->plane));
        } else {
            WR_TRY(wr_archive_get_level(io->items.archive, name, shape, n, io->plane));
            WR_TRY(wr_put_plane(spectral, WR_AT_state, field, n, io->plane));
        }
    return WR_OK;
}

static wr_status pass_frame(wr_moving_frame *frame, wr_archive_io items)
{
    static const char *const measures[WR_MEASURES] = {
        "most_u", "most_v", "least_u", "least_v", "most_n2", "advective_rate", "viscous_rate"};
    WR_TRY(wr_pass_number(items, WR_FRAME_GROUP "/wind_x", &frame->step.wind[WR_X]));
    WR_TRY(wr_pass_number(items, WR_FRAME_GROUP "/wind_y", &frame->step.wind[WR_Y]));
    for (int n = 0; n < WR_MEASURES; n++)
        WR_TRY(wr_pass_number(items, wr_item_in(WR_FRAME_GROUP, measures[n]).text,
                              &frame->measures[n]));
    return WR_OK;
}

wr_status wr_flow_state(wr_flow *flow, wr_state_io *io)
{
    static const char *const names[2][3] = {
        {"flow/u", "flow/v", "flow/w"}, {"flow/tendency_x", "flow/tendency_y", "flow/tendency_z"}};
    if (io->exact && io->items.saving)
        WR_TRY(wr_flow_take_pressure(flow));
    for (int history = 0; history < 2; history++)
        for (int axis = 0; axis < 3; axis++)
            WR_TRY(wr_pass_field(
                io, (wr_state_field){.name = names[history][axis],
                                     .modes = (history ? flow->tendency : flow->velocity)[axis],
                                     .on_faces = axis == WR_Z,
                                     .carried = !history}));
    WR_TRY(wr_pass_field(
        io,
        (wr_state_field){.name = "flow/pressure", .modes = flow->pressure, .is_pressure = true}));
    if (!io->exact)
        return WR_OK;
    WR_TRY(wr_pass_flag(io->items, "flow/solenoidal", &flow->solenoidal));
    flow->pressure_is_stale = false;
    if (wr_state_has(io, "flow/pressure_transient"))
        WR_TRY(wr_pass_number(io->items, "flow/pressure_transient", &flow->pressure_transient));
    return wr_in_frame(flow->config) && wr_state_has(io, WR_FRAME_GROUP)
               ? pass_frame(&flow->frame, io->items)
               : WR_OK;
}
