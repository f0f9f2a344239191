#include "spectral/march_slabs.h"

#include "spectral/plane_kernels.h"
#include "spectral/route.h"
#include "spectral/scratch.h"
#include "spectral/slab.h"

#include <stdio.h>

/* A time advance also reads the outputs of the tick before its slab. */
static int slots_for(const march *m, int depth)
{
    return depth + (m->count == 2);
}

/* On the fused route one block may write a slab's last carry before another has read its first.
 * The library route needs a second only for run_lowest_ticks. */
static int carry_copies(const march *m)
{
    return m->spectral->fused || (m->count == 2 && m->spectral->ranks.count > 1) ? 2 : 1;
}

static size_t scratch_bytes(const march *m, int depth)
{
    size_t bytes = 0;
    for (int n = 0; n < m->count; n++)
        bytes += wr_borrowed_bytes(depth * m->needs[n].in) +
                 wr_borrowed_bytes(slots_for(m, depth) * m->needs[n].out) +
                 carry_copies(m) * wr_borrowed_bytes(m->needs[n].carry) +
                 wr_borrowed_bytes(m->needs[n].peaks);
    return bytes;
}

/* The stages of one slab, in order. Returns their number. */
static int list_stages(const march *m, wr_stage stages[4])
{
    const bool paired = m->count == 2 && !m->spectral->device->profile;
    int count = 0;
    if (m->jobs[0].shape.inputs > 0)
        stages[count++] = (wr_stage){WR_INVERSE, m->count, m->jobs, m->passes, .args = NULL};
    for (int n = 0; n < m->count; n++)
        stages[count++] = (wr_stage){WR_POINTS, 1, &m->jobs[n], &m->passes[n],
                                     .pairing = !paired  ? WR_ALONE
                                                : n == 0 ? WR_FIRST_OF_PAIR
                                                         : WR_SECOND_OF_PAIR};
    if (m->count == 2)
        stages[count++] = (wr_stage){WR_ADVANCE, 2, m->jobs, m->passes, .args = NULL};
    else if (m->jobs[0].shape.outputs > 0)
        stages[count++] = (wr_stage){WR_FORWARD, 1, m->jobs, m->passes, .args = NULL};
    return count;
}

wr_status wr_slabs_prepare(const march *m, int ticks, size_t borrowed)
{
    const int depth = wr_min_int(ticks, m->spectral->slab_depth);
    wr_scratch_reserve(m->spectral, borrowed + scratch_bytes(m, depth));
    wr_stage stages[4];
    for (int n = 0, count = list_stages(m, stages); n < count; n++)
        WR_TRY(m->spectral->fused ? wr_fused_request(m->spectral, &stages[n])
                                  : wr_library_request(m->spectral, &stages[n], depth));
    return WR_OK;
}

static wr_status borrow_passes(march *m, int depth, bool one_slab)
{
    wr_spectral *spectral = m->spectral;
    for (int n = 0; n < m->count; n++) {
        const wr_job *job = &m->jobs[n];
        const wr_scratch_needs needs = m->needs[n];
        wr_pass *pass = &m->passes[n];
        *pass = (wr_pass){.layout = spectral->layout,
                          .na = wr_library_size(job, spectral->layout.na),
                          .nb = wr_library_size(job, spectral->layout.nb),
                          .band_in = job->band_in,
                          .band_out = job->band_out,
                          .cells = spectral->grid.nz,
                          .slots = slots_for(m, depth),
                          .outputs = job->shape.outputs,
                          .peak = job->peak,
                          .idle = job->idle};
        pass->first_slot = pass->slots - depth;
        pass->in = wr_borrow(spectral, depth * needs.in);
        pass->out = wr_borrow(spectral, pass->slots * needs.out);
        pass->peaks = wr_borrow(spectral, needs.peaks);
        WR_TRY(wr_zero(spectral->device, pass->peaks, needs.peaks));
        if (spectral->fused && one_slab)
            continue; /* the carry never leaves the registers */
        pass->carry = wr_borrow(spectral, needs.carry);
        pass->carry_out = spectral->fused ? wr_borrow(spectral, needs.carry) : pass->carry;
        WR_TRY(wr_zero(spectral->device, pass->carry, needs.carry));
    }
    return WR_OK;
}

/* The least that a fused stage moves: its scratch and stored planes, and the velocity or state. */
static double fused_stage_bytes(const march *m, const wr_stage *stage)
{
    const double level = (double)wr_spectrum_bytes(m->spectral, 1);
    const wr_layout layout = m->spectral->layout;
    double in = 0, out = 0;
    for (int n = 0; n < stage->job_count; n++) {
        const wr_scratch_needs *needs = &m->needs[stage->jobs - m->jobs + n];
        const wr_term_shape shape = stage->jobs[n].shape;
        const double busy = (double)wr_busy_rows(stage->jobs[n].idle, layout.nb) / layout.nb;
        in += busy * (double)needs->in;
        out += busy * (double)needs->out * (shape.traceless ? 1 - 1.0 / shape.outputs : 1);
    }
    const wr_job *job = stage->jobs;
    const wr_band band = stage->kind == WR_INVERSE ? job->band_in : job->band_out;
    const double band_share = fmin(1, 4.0 * band.a * band.b / wr_point_count(layout));
    const wr_advance_pass *advance = stage->args;
    const double bytes = advance                     ? out + 4 * advance->args.components * level
                         : stage->kind == WR_INVERSE ? in + 3 * level * band_share
                         : stage->kind == WR_POINTS  ? in + out
                                                    : out + job->shape.outputs * level * band_share;
    return bytes * stage->passes->ticks;
}

static wr_status run_stage(const march *m, const wr_stage *stage)
{
    if (!m->spectral->fused)
        return wr_library_run(m->spectral, stage);
    static const char *const kinds[] = {"inverse", "points", "forward", "advance"};
    char name[48] = "";
    if (m->spectral->device->profile)
        (void)snprintf(name, sizeof name, "%s %s",
                       stage->job_count == 2 ? "flow" : stage->jobs->name, kinds[stage->kind]);
    return wr_fused_run(m->spectral, stage, name, fused_stage_bytes(m, stage));
}

static void turn_to(march *m, wr_levels ticks)
{
    for (int n = 0; n < m->count; n++) {
        m->passes[n].first_tick = ticks.first;
        m->passes[n].ticks = ticks.count;
    }
}

/* All but the time advance, so the state stays as it is. */
static wr_status run_terms(march *m, wr_levels ticks)
{
    turn_to(m, ticks);
    wr_stage stages[4];
    for (int n = 0, count = list_stages(m, stages); n < count - (m->advance != NULL); n++)
        WR_TRY(run_stage(m, &stages[n]));
    return WR_OK;
}

/* Level k needs ticks k and k + 1. */
static wr_status run_advance(march *m, wr_levels ticks)
{
    turn_to(m, ticks);
    const int first = wr_max_int(ticks.first - 1, m->advanced.first);
    const wr_advance_pass advance = {m->passes[0], m->passes[1], *m->advance, first,
                                     wr_levels_end(ticks) - 1 - first};
    const wr_stage stage = {WR_ADVANCE, 2, m->jobs, m->passes, .args = &advance};
    return advance.levels > 0 ? run_stage(m, &stage) : WR_OK;
}

static wr_status run_slab(march *m, wr_levels ticks)
{
    WR_TRY(run_terms(m, ticks));
    return m->advance ? run_advance(m, ticks) : WR_OK;
}

/* Tick k reads levels k - 1 to k + 1. */
static wr_levels ticks_without_ghosts(const march *m)
{
    const wr_spectral *spectral = m->spectral;
    const wr_levels own = m->advanced;
    if (wr_links_left(spectral->device) != spectral->links) /* they are another domain's */
        return wr_all_faces(spectral);
    const int first = own.first > 0 ? own.first + 1 : 0, end = wr_levels_end(own);
    return (wr_levels){first, (end < spectral->grid.nz ? end - 1 : end + 1) - first};
}

/* The ticks that a carry needs to settle. */
static int reach_of(const march *m)
{
    return wr_max_int(m->jobs[0].shape.reach, m->jobs[1].shape.reach);
}

/* The ticks below `inner`, and again those of its own in which the carry had not settled. They
 * leave the carry for the next slab alone. */
static wr_status run_lowest_ticks(march lowest, wr_levels slab, wr_levels inner)
{
    wr_spectral *spectral = lowest.spectral;
    for (int n = 0; n < lowest.count; n++) {
        wr_pass *pass = &lowest.passes[n];
        pass->carry = pass->carry_out = NULL;
        if (spectral->fused)
            continue;
        pass->carry = wr_borrow(spectral, lowest.needs[n].carry);
        WR_TRY(wr_zero(spectral->device, pass->carry, lowest.needs[n].carry));
    }
    return run_terms(&lowest,
                     (wr_levels){slab.first, inner.first + reach_of(&lowest) - slab.first});
}

/* The first slab of a time advance, whose `inner` ticks run while the ghost levels travel. */
static wr_status run_slab_beside_exchange(march *m, wr_levels slab, wr_levels inner)
{
    wr_device *device = m->spectral->device;
    march ahead = *m;
    for (int n = 0; n < m->count; n++)
        ahead.passes[n].first_slot += inner.first - slab.first;
    WR_TRY(wr_links_begin_cover(wr_links_left(device)));
    WR_TRY(WR_BESIDE_EXCHANGE(device, run_terms(&ahead, inner)));
    WR_TRY(wr_links_finish(wr_links_left(device)));
    if (inner.first > slab.first)
        WR_TRY(run_lowest_ticks(*m, slab, inner));
    return run_advance(m, slab);
}

/* Those of the first slab that are worth running ahead of an exchange; there may be none. */
static wr_levels inner_ticks(const march *m, wr_levels slab)
{
    const wr_links *links = wr_links_left(m->spectral->device);
    if (!m->advance || !links || !wr_links_overlap(links))
        return (wr_levels){0};
    const wr_levels inner = wr_common_levels(slab, ticks_without_ghosts(m));
    return inner.count > reach_of(m) ? inner : (wr_levels){0};
}

/* Leaves the slab's last outputs and carry where the next slab looks for them. */
static wr_status hand_over(march *m)
{
    for (int n = 0; n < m->count; n++) {
        wr_pass *pass = &m->passes[n];
        wr_real *carry = pass->carry;
        pass->carry = pass->carry_out;
        pass->carry_out = carry;
        if (!m->advance)
            continue;
        /* A library transform needs a slab's slots in one run, so that ring may not wrap. */
        if (m->spectral->fused || pass->ticks == 1) {
            pass->first_slot = (pass->first_slot + pass->ticks) % pass->slots;
            continue;
        }
        const char *last = (char *)pass->out + pass->ticks * m->needs[n].out;
        WR_TRY(wr_copy_within(m->spectral->device, pass->out, last, m->needs[n].out));
    }
    return WR_OK;
}

static wr_status find_peak(const march *m, int n)
{
    const wr_pass *pass = &m->passes[n];
    const wr_plane_maximum_args args = {{pass->peaks, pass->na * pass->nb, 0}, pass->na};
    return wr_reduce(m->spectral->device, WR_REDUCTION_plane_maximum,
                     (wr_box){pass->na, pass->nb, 1, 0, .reals_moved = 1}, &args, pass->peak);
}

wr_status wr_slabs_run(march *m, wr_levels ticks)
{
    int depth = wr_min_int(ticks.count, m->spectral->slab_depth);
    while (depth > 1 && scratch_bytes(m, depth) > wr_scratch_left(m->spectral))
        depth--;
    wr_levels slab = {ticks.first, depth};
    const wr_levels inner = inner_ticks(m, slab);
    if (inner.count > 0) {
        slab.count = wr_levels_end(inner) - slab.first;
        WR_TRY(WR_BESIDE_EXCHANGE(m->spectral->device,
                                  borrow_passes(m, depth, slab.count == ticks.count)));
        WR_TRY(run_slab_beside_exchange(m, slab, inner));
    } else {
        WR_TRY(borrow_passes(m, depth, slab.count == ticks.count));
        WR_TRY(run_slab(m, slab));
    }
    const int end = wr_levels_end(ticks);
    for (int first = wr_levels_end(slab); first < end; first += depth) {
        WR_TRY(hand_over(m));
        WR_TRY(run_slab(m, (wr_levels){first, wr_min_int(depth, end - first)}));
    }
    for (int n = 0; n < m->count && m->needs[n].peaks > 0; n++)
        WR_TRY(find_peak(m, n));
    return WR_OK;
}
