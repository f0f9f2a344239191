/* The march that advances the flow, and the choice of its two terms from the slots that are on. */
#include "flow/flow.h"
#include "flow/heat_terms.h"
#include "flow/pressure.h"

/* See wr_air_mode. */
static bool is_sheared(const wr_flow *flow)
{
    return flow->slots.curved_floor && !flow->config->model.sgs;
}

static bool is_plain(const wr_flow *flow)
{
    const wr_term_slots *slots = &flow->slots;
    return !slots->scalar.on && !slots->rotates && !slots->damps && !is_sheared(flow);
}

static wr_job source_job(const wr_flow *flow, bool in_frame, const wr_air_args *args)
{
    wr_job job = WR_JOB(convection, &args->convection);
    if (flow->slots.scalar.on)
        job = is_sheared(flow) ? WR_JOB(sheared_heated_air, args) : WR_JOB(heated_air, args);
    else if (!is_plain(flow))
        job = is_sheared(flow) ? WR_JOB(sheared_neutral_air, args) : WR_JOB(neutral_air, args);
    return wr_advance_job(job, in_frame, wr_frame_measure(flow, WR_ADVECTIVE_PEAK));
}

static wr_job flux_job(const wr_flow *flow, bool in_frame, bool solenoidal,
                       const wr_heat_args *args, const wr_edited_stress_args *edited)
{
    wr_job job =
        solenoidal ? WR_JOB(solenoidal_stress, &args->stress) : WR_JOB(stress, &args->stress);
    if (flow->slots.scalar.on)
        job = solenoidal ? WR_JOB(solenoidal_heated_stress, args) : WR_JOB(heated_stress, args);
    else if (flow->slots.edits.levels > 0)
        job = solenoidal ? WR_JOB(solenoidal_edited_stress, edited) : WR_JOB(edited_stress, edited);
    job.seldom = solenoidal && flow->slots.constrained;
    return wr_advance_job(job, in_frame, wr_frame_measure(flow, WR_VISCOUS_PEAK));
}

static wr_status prepare_march(wr_flow *flow, bool in_frame)
{
    for (int solenoidal = 0; solenoidal < 2; solenoidal++)
        WR_TRY(wr_advance_prepare(flow->spectral, source_job(flow, in_frame, &(wr_air_args){0}),
                                  flux_job(flow, in_frame, solenoidal, &(wr_heat_args){0}, NULL)));
    return WR_OK;
}

wr_status wr_flow_prepare_terms(wr_flow *flow)
{
    wr_spectral *spectral = flow->spectral;
    if (is_sheared(flow))
        WR_TRY(wr_spectrum_alloc(spectral, (wr_levels){0, 2}, &flow->floor_shear));
    if (!is_plain(flow) && !flow->slots.damps)
        WR_TRY(wr_alloc(spectral->device, wr_all_faces(spectral).count * sizeof(wr_damping),
                        (void *)&flow->slots.damping));
    WR_TRY(prepare_march(flow, wr_in_frame(flow->config)));
    for (int c = 0; c < WR_MAX_COMPONENTS; c++)
        flow->plain_tendency[c] = c < WR_THETA ? flow->tendency[c] : flow->slots.scalar.history;
    if (!wr_in_frame(flow->config) || !flow->config->windrow.lesgo_files)
        return WR_OK;
    for (int c = 0; c < wr_flow_components(flow); c++)
        WR_TRY(wr_spectrum_alloc(spectral, wr_own_levels(spectral, c == WR_Z),
                                 &flow->plain_tendency[c]));
    return prepare_march(flow, false);
}

/* The spin joins the vorticity, which meets only the wind in the frame; the force makes that up. */
static wr_air_args source_args(const wr_flow *flow, const double frame[2])
{
    const wr_flow_cond_config *conditions = &flow->config->flow_cond;
    const wr_term_slots *slots = &flow->slots;
    const wr_grid grid = flow->spectral->grid;
    wr_air_args args = {
        .convection =
            {.flow = wr_flow_strain(flow),
             .force = {conditions->mean_p_force_x + slots->force[WR_X] + slots->spin * frame[WR_Y],
                       conditions->mean_p_force_y + slots->force[WR_Y] - slots->spin * frame[WR_X]},
             .frame = {frame[WR_X], frame[WR_Y]},
             .highest_wave = {wr_highest_wavenumber(grid, WR_X), wr_highest_wavenumber(grid, WR_Y)},
             .floor_vorticity = !flow->config->model.sgs},
        .rotation = slots->spin,
        .damping = slots->damping,
        .theta = slots->scalar.value,
        .gravity = wr_in_frame(flow->config) ? slots->scalar.gravity : 0,
        .floor_shear = flow->floor_shear};
    if (is_sheared(flow))
        args.convection.flow.side[WR_FLOOR].shear = 0;
    return args;
}

wr_heat_args wr_flow_flux_args(const wr_flow *flow)
{
    const wr_config *config = flow->config;
    const wr_scalar_slot *scalar = &flow->slots.scalar;
    const double kx = wr_highest_wavenumber(flow->spectral->grid, WR_X);
    const double ky = wr_highest_wavenumber(flow->spectral->grid, WR_Y);
    return (wr_heat_args){
        .stress = {.strain = wr_flow_strain(flow),
                   .eddies = flow->slots.eddies,
                   .viscosity = config->model.molec ? wr_molecular_viscosity(config) : 0,
                   .highest_wave2 = kx * kx + ky * ky,
                   .top_cell_looks_down = !config->model.sgs},
        .theta = scalar->value,
        .floor_flux = scalar->floor_flux,
        .per_prandtl = scalar->per_prandtl,
        .lapse_rate = scalar->top_slope};
}

static wr_advance_args advance_args(const wr_flow *flow)
{
    const wr_scalar_slot *scalar = &flow->slots.scalar;
    const wr_weights w = flow->weights;
    const wr_history_weights wind = {w.now, w.before, w.kept_now, w.kept_before};
    return (wr_advance_args){
        .components = wr_flow_components(flow),
        .value = {flow->velocity[0], flow->velocity[1], flow->velocity[2], scalar->value},
        .history = {flow->tendency[0], flow->tendency[1], flow->tendency[2], scalar->history},
        .on_faces = {[WR_Z] = true},
        .flux = {{WR_XX, WR_XY, WR_XZ},
                 {WR_XY, WR_YY, WR_YZ},
                 {WR_XZ, WR_YZ, scalar->on ? WR_HEATED_ZZ : WR_ZZ},
                 {WR_HEAT_X, WR_HEAT_Y, WR_HEATED_Q_Z}},
        .column = flow->spectral->column,
        .weights = {wind, wind, wind, wr_weights_for_field(flow->config, w, scalar->has_history)},
        .frame = flow->frame.step,
        .mean_flux_rise = flow->mean_stress_rise};
}

static wr_status transform_floor_shear(wr_flow *flow)
{
    if (!is_sheared(flow) || !wr_wall_is_here(flow, WR_FLOOR))
        return WR_OK;
    const wr_planes gradients =
        wr_plane_view(flow->spectral, flow->walls.law[WR_FLOOR].side.planes, WR_WALL_DU_DZ, 0);
    const wr_sink sink = wr_sink_into(flow->floor_shear);
    return wr_analyze(flow->spectral, &gradients, &sink, 1, (wr_levels){0, 2});
}

static wr_status march(wr_flow *flow, bool in_frame, const wr_advance_args *advance)
{
    const wr_air_args sources = source_args(flow, advance->frame.wind);
    const wr_heat_args fluxes = wr_flow_flux_args(flow);
    const wr_edited_stress_args edited = {fluxes.stress, flow->slots.edits};
    return wr_advance(flow->spectral, source_job(flow, in_frame, &sources),
                      flux_job(flow, in_frame, flow->solenoidal, &fluxes, &edited), advance,
                      wr_centres(flow->spectral));
}

wr_status wr_flow_advance(wr_flow *flow, wr_weights weights)
{
    flow->weights = weights;
    WR_TRY(wr_pressure_begin_step(flow));
    wr_device *device = flow->spectral->device;
    WR_TRY(WR_BESIDE_EXCHANGE(device, transform_floor_shear(flow)));
    WR_TRY(WR_BESIDE_EXCHANGE(device, wr_frame_begin_step(flow, weights.dt)));
    const wr_advance_args advance = advance_args(flow);
    WR_TRY(march(flow, wr_in_frame(flow->config), &advance));
    flow->solenoidal = false;
    flow->slots.scalar.has_history = true;
    WR_TRY(wr_frame_post(flow));
    return wr_flow_settle_scalar(flow);
}

/* One AB2 step of unit length from zero, in which the tendency is both value and history. */
wr_status wr_flow_take_tendency(wr_flow *flow)
{
    wr_spectral *spectral = flow->spectral;
    if (!wr_in_frame(flow->config))
        return WR_OK;
    wr_advance_args advance = advance_args(flow);
    advance.frame = (wr_frame){0};
    for (int c = 0; c < advance.components; c++) {
        advance.value[c] = advance.history[c] = flow->plain_tendency[c];
        advance.weights[c] = (wr_history_weights){.now = 1};
        WR_TRY(wr_zero(spectral->device, advance.value[c].data,
                       wr_spectrum_bytes(spectral, wr_own_levels(spectral, c == WR_Z).count)));
    }
    return march(flow, false, &advance);
}

wr_forcing wr_flow_forcing(const wr_flow *flow, wr_force_way way)
{
    return (wr_forcing){flow->frame.step, flow->weights.now, flow->weights.kept_now,
                        way == WR_DIRECT && wr_in_frame(flow->config)};
}

wr_status wr_flow_push_part(wr_flow *flow, const wr_planes *force, int first_axis, int axes,
                            wr_levels levels, wr_force_way way, wr_stripes idle)
{
    wr_sink sinks[3];
    for (int n = 0; n < axes; n++)
        sinks[n] = (wr_sink){flow->velocity[first_axis + n], flow->tendency[first_axis + n]};
    return wr_analyze_force(flow->spectral, force, sinks, axes, levels, wr_flow_forcing(flow, way),
                            idle);
}

wr_status wr_flow_push(wr_flow *flow, const wr_planes *force, int first_axis, wr_levels levels,
                       wr_force_way way)
{
    return wr_flow_push_part(flow, force, first_axis, 3 - first_axis, levels, way, 0);
}
