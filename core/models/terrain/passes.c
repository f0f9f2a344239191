#include "models/terrain/passes.h"

#include <stdlib.h>
#include <string.h>

enum { SWEEPS = 5 };

/* One update of a node, at the earliest wave that keeps the order. */
typedef struct visit {
    int item, row, wave;
} visit;

static int row_of(const wr_level_set *set, int level, bool on_face)
{
    return wr_row_of_level(level - set->own.first, on_face);
}

/* Sorts by counting. `starts` has a slot to spare at its end. */
static void sort_visits(const wr_node_list *visits, wr_waves waves, int *starts, int *items)
{
    const visit *all = visits->items;
    for (int n = 0; n < visits->count; n++)
        starts[all[n].row * waves.count + all[n].wave + 2]++;
    for (int slot = 1; slot < waves.rows * waves.count + 2; slot++)
        starts[slot] += starts[slot - 1];
    for (int n = 0; n < visits->count; n++)
        items[starts[all[n].row * waves.count + all[n].wave + 1]++] = all[n].item;
}

/* It frees the visits. */
static wr_status make_waves(const wr_level_set *set, wr_node_list *visits, wr_waves *out)
{
    wr_device *device = set->spectral->device;
    *out = (wr_waves){.rows = row_of(set, wr_levels_end(set->own), false),
                      .first_level = set->own.first,
                      .lanes = device->info.cpu_threads ? 1 : WR_MOST_LANES};
    for (int n = 0; n < visits->count; n++)
        out->count = wr_max_int(out->count, ((const visit *)visits->items)[n].wave + 1);
    const size_t slots = (size_t)out->rows * out->count + 2, items = (size_t)visits->count + 1;
    int *table = visits->failed ? NULL : calloc(slots + items, sizeof *table);
    if (table)
        sort_visits(visits, *out, table, table + slots);
    free(visits->items);
    const wr_status status =
        table ? wr_alloc_table(device, table, (slots + items) * sizeof *table, (void *)&out->starts)
              : wr_out_of_memory(device->log);
    out->items = out->starts ? out->starts + slots : NULL;
    free(table);
    return status;
}

static wr_box box_of(wr_waves waves)
{
    return (wr_box){waves.lanes, waves.rows, waves.count, 0, .reals_moved = 0};
}

/* A node waits for the latest visit to itself and to each neighbour. `done` counts those waves. */
static void sweep_level(const wr_level_set *set, wr_node node, double bound, int *done,
                        wr_node_list *visits)
{
    const wr_layout layout = set->spectral->layout;
    for (const int level = node.level; node.level == level; node = wr_next_node(set, node)) {
        if (wr_phi(set, node) >= bound)
            continue;
        const int point = wr_node_point(set, node);
        int wave = done[point];
        for (int side = -1; side <= 1; side += 2) {
            wave = wr_max_int(wave, done[wr_periodic_point(layout, node.i + side, node.j)]);
            wave = wr_max_int(wave, done[wr_periodic_point(layout, node.i, node.j + side)]);
        }
        done[point] = wave + 1;
        wr_list_add(visits, &(visit){point, row_of(set, level, node.on_face), wave});
    }
}

wr_status wr_smoother_make(const wr_level_set *set, double bound, wr_waves *out)
{
    const size_t bytes = wr_point_count(set->spectral->layout) * sizeof(int);
    int *done = malloc(bytes);
    if (!done)
        return wr_out_of_memory(set->spectral->device->log);
    wr_node_list visits = WR_LIST_OF(visit);
    for (int on_face = 0; on_face < 2; on_face++)
        for (wr_node first = wr_first_node(set, on_face); wr_is_node(set, first); first.level++) {
            memset(done, 0, bytes);
            for (int sweep = 0; sweep < SWEEPS; sweep++)
                sweep_level(set, first, bound, done, &visits);
        }
    free(done);
    return make_waves(set, &visits, out);
}

wr_status wr_smooth(wr_spectral *spectral, wr_waves smoother, const wr_passed_fields *fields)
{
    const wr_solid_smooth_args args = {spectral->layout, smoother, *fields};
    return wr_launch(spectral->device, WR_KERNEL_solid_smooth, box_of(smoother), &args);
}

/* Returns its wave. `done` is 0 at the points of its level that no node before it has. */
static int mark_late_corners(wr_carried_node *node, const int *done)
{
    int wave = 0;
    for (int n = 0; n < 2; n++)
        for (int corner = 0; corner < WR_CORNERS; corner++) {
            const wr_corner c = wr_corner_of(&node->place[n], node->on_face, corner);
            if (c.level != node->level || node->gain[n] * c.weight == 0 || done[c.point] == 0)
                continue;
            node->late[n] |= 1 << corner;
            wave = wr_max_int(wave, done[c.point]);
        }
    return wave;
}

wr_status wr_carry_make(const wr_level_set *set, wr_node_list *nodes, wr_carry *out)
{
    wr_device *device = set->spectral->device;
    const size_t bytes = wr_point_count(set->spectral->layout) * sizeof(int);
    int *done = malloc(bytes);
    wr_node_list visits = WR_LIST_OF(visit);
    visits.failed = !done;
    for (int n = 0, last_row = -1; done && n < nodes->count; n++) {
        wr_carried_node *node = (wr_carried_node *)nodes->items + n;
        const int row = row_of(set, node->level, node->on_face);
        if (row != last_row)
            memset(done, 0, bytes);
        last_row = row;
        const int wave = mark_late_corners(node, done);
        done[node->point] = wave + 1;
        wr_list_add(&visits, &(visit){n, row, wave});
    }
    free(done);
    out->count = nodes->count;
    const wr_status status = make_waves(set, &visits, &out->args.waves);
    WR_TRY(wr_list_to_device(nodes, device, (void *)&out->args.nodes));
    WR_TRY(status);
    return wr_alloc_reals(device, ((size_t)out->count + 1) * WR_MOST_CARRIED, &out->args.early);
}

wr_status wr_carry_run(wr_spectral *spectral, const wr_carry *carry, const wr_passed_fields *fields)
{
    wr_solid_carry_early_args args = carry->args;
    args.fields = *fields;
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_solid_carry_early,
                     (wr_box){carry->count, 1, 1, 0, .reals_moved = 0}, &args));
    return wr_launch(spectral->device, WR_KERNEL_solid_carry_late, box_of(args.waves), &args);
}
