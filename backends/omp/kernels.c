/* Expands the core's lists into directive loops. Compiled by each runtime for each precision. */
#ifdef __clang__
/* clang 19 reads a struct byte by byte if it goes from memory straight into an inlined call. */
#define WR_ALIGNED(type, pointer) ((type *)__builtin_assume_aligned(pointer, _Alignof(type)))
#endif

#include "kernels.h"

#include "device/combine.h"
#include "runtime.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

/* A device region is known by its file, line and function, so those must differ by precision. */
#ifdef WR_KERNELS_SINGLE
#define OWN(name) name##_single
#else
#define OWN(name) name##_double
#endif

/* EACH(n, items, items a team, threads a team, clauses) heads a loop of independent items. */
#define TEAMS(items, share) (((items)-1) / (share) + 1)
enum { MOST_ITEMS = 1 << 30 }; /* GCC adds to a loop's count in a signed int */

#ifdef _OPENACC
#include <openacc.h>
#define TABLE OWN(wr_openacc_kernels)
#define FLAT_SHARE 1024 /* one thread reads a gang's arguments while the others wait */
#define EACH(n, items, share, threads, ...)                                                        \
    PRAGMA(acc parallel loop gang vector num_gangs(TEAMS(items, share)) vector_length(threads)     \
               async(WR_OPENACC_QUEUE) __VA_ARGS__)                                                \
    for (unsigned n = 0; n < (items); n++)
#define ON_DEVICE(...) deviceptr(__VA_ARGS__)
#define WITH_ARGS(args) deviceptr(args)

/* A data clause would allocate on every launch. The queue orders the copies into the one room. */
static const void *staged(const void *args, size_t bytes, void *room)
{
    acc_memcpy_to_device_async(room, (void *)args, bytes, WR_OPENACC_QUEUE);
    return room;
}
#else
#define TABLE OWN(wr_openmp_kernels)
#define FLAT_SHARE 256
#ifdef WR_STAND_IN
#define EACH(n, items, share, threads, ...)                                                        \
    PRAGMA(omp target __VA_ARGS__)                                                                 \
    for (unsigned n = 0; n < (items); n++)
#else
/* LLVM's bare regions run on every thread of a grid, with none of the device runtime. They take
 * about half the registers of `distribute parallel for`, and a third of its time to compile. */
#include <ompx.h>
#define EACH(n, items, share, threads, ...)                                                        \
    PRAGMA(omp target teams ompx_bare num_teams(TEAMS(items, share)) thread_limit(threads)         \
               __VA_ARGS__)                                                                        \
    _Pragma("nounroll") for (unsigned n =                                                          \
                                 ompx_block_id_x() * ompx_block_dim_x() + ompx_thread_id_x();      \
                             n < (items); n += ompx_grid_dim_x() * ompx_block_dim_x())
#endif
#define ON_DEVICE(...) is_device_ptr(__VA_ARGS__)
#define WITH_ARGS(args) map(to : args [0:1])
#define staged(args, bytes, room) ((void)(room), (args))
#endif

#define STAGE_ARGS(name)                                                                           \
    _Static_assert(sizeof(wr_##name##_args) <= WR_ARGS_ROOM, "the arguments must fit");            \
    const wr_##name##_args *args = staged(given, sizeof *args, room);                              \
    const unsigned row = box.ni, plane = row * box.nj

/* One flat 32-bit index is much faster than a collapsed nest, so a huge box goes in pieces. */
#define KERNEL_WR_ANY_ORDER(name)                                                                  \
    static void OWN(name##_launch)(wr_box box, const void *given, void *room)                      \
    {                                                                                              \
        STAGE_ARGS(name);                                                                          \
        for (int done = 0, levels; done < box.nk; done += levels) {                                \
            levels = wr_min_int(box.nk - done, wr_max_int((int)(MOST_ITEMS / plane), 1));          \
            const int first = box.k_first + done;                                                  \
            const unsigned items = plane * levels;                                                 \
            EACH (n, items, FLAT_SHARE, 256, WITH_ARGS(args))                                      \
                name##_item(args, n % plane % row, n % plane / row, first + n / plane);            \
        }                                                                                          \
    }

#define KERNEL_WR_IN_ORDER(name)                                                                   \
    static void OWN(name##_launch)(wr_box box, const void *given, void *room)                      \
    {                                                                                              \
        STAGE_ARGS(name);                                                                          \
        const int first = box.k_first, end = first + box.nk;                                       \
        EACH (n, plane, 128, 128, WITH_ARGS(args))                                                 \
            for (int k = first; k < end; k++)                                                      \
                name##_item(args, n % row, n / row, k);                                            \
    }

/* A launch for each wave, since the runtimes have no barrier in common. */
#define KERNEL_WR_IN_WAVES(name)                                                                   \
    static void OWN(name##_launch)(wr_box box, const void *given, void *room)                      \
    {                                                                                              \
        STAGE_ARGS(name);                                                                          \
        for (int k = box.k_first; k < box.k_first + box.nk; k++) {                                 \
            EACH (n, plane, 128, 128, WITH_ARGS(args))                                             \
                name##_item(args, n % row, n / row, k);                                            \
        }                                                                                          \
    }

/* The arguments lie in device memory, and would otherwise be read again after every store. */
#define KERNEL(name, order)                                                                        \
    WR_INLINE void name##_item(const wr_##name##_args *restrict args, int i, int j, int k)         \
    {                                                                                              \
        wr_##name##_at(WR_ALIGNED(const wr_##name##_args, args), i, j, k);                         \
    }                                                                                              \
    KERNEL_##order(name)
WR_KERNELS(KERNEL)

/* The runtimes' own reductions combine in an order that changes from run to run. */
#define REDUCE_PART(name, values, combine)                                                         \
    WR_INLINE void name##_part(const wr_##name##_args *args, unsigned row, unsigned plane,         \
                               unsigned part, unsigned parts, int k, double *out)                  \
    {                                                                                              \
        double total[values], item[values];                                                        \
        WR_UNROLL                                                                                  \
        for (int v = 0; v < (values); v++)                                                         \
            total[v] = wr_combine_start(combine);                                                  \
        for (unsigned n = part; n < plane; n += parts) {                                           \
            wr_##name##_at(WR_ALIGNED(const wr_##name##_args, args), n % row, n / row, k, item);   \
            WR_UNROLL                                                                              \
            for (int v = 0; v < (values); v++)                                                     \
                total[v] = wr_combine(combine, total[v], item[v]);                                 \
        }                                                                                          \
        WR_UNROLL                                                                                  \
        for (int v = 0; v < (values); v++)                                                         \
            out[v] = total[v];                                                                     \
    }
WR_REDUCTIONS(REDUCE_PART)

#define REDUCTION(name, values, combine)                                                           \
    static void OWN(name##_reduce)(wr_box box, const void *given, void *room, int parts,           \
                                   double *out)                                                    \
    {                                                                                              \
        STAGE_ARGS(name);                                                                          \
        const int first = box.k_first;                                                             \
        const unsigned items = (unsigned)parts * box.nk;                                           \
        EACH (n, items, 128, 128, WITH_ARGS(args) ON_DEVICE(out))                                  \
            name##_part(args, row, plane, n % parts, parts, first + n / parts,                     \
                        out + (size_t)n * (values));                                               \
    }
WR_REDUCTIONS(REDUCTION)

static void OWN(fold)(wr_fold f)
{
    const double *from = f.from;
    double *to = f.to;
    const int combine = f.combine;
    const unsigned run = f.groups * f.values, end = f.parts * f.values;
    const unsigned from_pitch = f.from_pitch * f.values, to_pitch = f.to_pitch * f.values;
    const unsigned items = f.nk * run;
    EACH (n, items, 128, 128, ON_DEVICE(from, to)) {
        double total = wr_combine_start(combine);
        for (unsigned at = n % run; at < end; at += run)
            total = wr_combine(combine, total, from[n / run * from_pitch + at]);
        to[n / run * to_pitch + n % run] = total;
    }
}

static void OWN(add)(double *total, double amount)
{
    EACH (n, 1, 32, 32, ON_DEVICE(total))
        total[n] += amount;
}

const wr_directive_kernels *TABLE(void)
{
#define LAUNCHER(name, ...) OWN(name##_launch),
#define REDUCER(name, ...) OWN(name##_reduce),
    static const wr_directive_kernels table = {
        {WR_KERNELS(LAUNCHER)}, {WR_REDUCTIONS(REDUCER)}, OWN(fold), OWN(add)};
    return &table;
}
