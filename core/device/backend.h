/* What a backend supplies. It knows nothing about wind.
 *
 * Work runs in the order of the calls, which may return before it is done. A failed call records
 * its reason in the log that `open` was given. */
#pragma once

#include "base/log.h"
#include "device/kernel_list.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wr_backend wr_backend;
typedef struct wr_fft wr_fft;
typedef struct wr_event wr_event;
typedef struct wr_fused_ops wr_fused_ops;

/* Memory that was free at the start. */
typedef struct wr_memory_room {
    size_t bytes;
    char limit[80]; /* in words; empty if only the hardware limits it */
} wr_memory_room;

typedef struct wr_backend_info {
    char device[128];   /* the hardware, in words */
    size_t free_bytes;  /* device memory that was free at the start */
    size_t cache_cells; /* the cells in a slab of the library route that suit the hardware */
    int bus_address;    /* tells the GPUs of a node apart; 0 for the host */
    size_t swept_cells; /* of a pressure solve, that one thread keeps in cache; 0 for no limit */
    int cpu_threads;    /* 0 on a GPU */
    bool can_manage;    /* it has managed memory */
    bool poisons;       /* new memory holds NaN, to expose reads of what was never written */

    /* Of the host, where free_bytes is the lesser: what a node's ranks share, and each one's own.
     */
    wr_memory_room shared, own;
} wr_backend_info;

/* What a user may ask of some backends. */
typedef struct wr_backend_options {
    bool managed;                /* device memory is the driver's managed kind */
    const char *openacc_kernels; /* interop: the kernels that OpenACC runs; null chooses */
} wr_backend_options;

/* Items (i, j, k) with 0 <= i < ni, 0 <= j < nj and k_first <= k < k_first + nk. */
typedef struct wr_box {
    int ni, nj, nk, k_first;
    int reals_moved; /* by one item, to or from memory; only for the profile, and may be 0 */
    bool of_modes;   /* i and j are those of wr_mode_at, which tells a GPU how they lie in memory */
} wr_box;

typedef enum wr_memory { WR_DEVICE_MEMORY, WR_PINNED_MEMORY } wr_memory;
typedef enum wr_direction { WR_TO_DEVICE, WR_TO_HOST, WR_WITHIN_DEVICE } wr_direction;

/* `rows` runs of `row_bytes`; on each side they start a pitch (in bytes) apart. */
typedef struct wr_slice {
    void *to;
    const void *from;
    size_t row_bytes, rows, to_pitch, from_pitch;
} wr_slice;

/* Unnormalised 2-D transforms, in place, of `planes` real planes that follow one another. A plane
 * has `rows` rows of `columns` reals, each padded to columns / 2 + 1 complex numbers. */
typedef struct wr_fft_shape {
    int columns, rows, planes;
    int band; /* complex columns from here on are zero (inverse) or unwanted (forward) */
    bool inverse;
} wr_fft_shape;

/* A rank among the `count` ranks of its node. */
typedef struct wr_place {
    int index, count;
} wr_place;

/* What another process of the node needs to open a block of device memory. */
typedef struct wr_memory_key {
    char bytes[64];
} wr_memory_key;

/* Yardsticks that move with a CPU. */
typedef struct wr_baseline {
    double seconds; /* on one core, for the transforms that LESGO takes on a level in a step */
    double multiply_add_speed_up; /* of a loop in registers, on all threads over one */
} wr_baseline;

typedef struct wr_backend_ops {
    const char *kernel_names; /* WR_KERNEL_NAMES as built: tells a plugin of another build */

    wr_status (*open)(wr_precision precision, wr_log *log, wr_backend **out, wr_backend_info *info);
    void (*close)(wr_backend *be);
    /* Optional. It comes before the first allocation, if at all. */
    wr_status (*configure)(wr_backend *be, wr_backend_options options);

    wr_status (*alloc)(wr_backend *be, wr_memory kind, size_t bytes, void **out);
    void (*release)(wr_backend *be, wr_memory kind, void *memory);
    wr_status (*zero)(wr_backend *be, void *memory, size_t bytes);
    wr_status (*copy)(wr_backend *be, wr_direction direction, wr_slice slice);

    /* A plan says how much device memory it needs to work in, and is lent that when it runs. */
    wr_status (*fft_plan)(wr_backend *be, wr_fft_shape shape, wr_fft **out, size_t *work_bytes);
    wr_status (*fft_run)(wr_backend *be, wr_fft *plan, void *planes, void *work);
    void (*fft_destroy)(wr_backend *be, wr_fft *plan);

    wr_status (*launch)(wr_backend *be, wr_kernel_id id, wr_box box, const void *args);
    /* Writes [nk][values] to device memory, with the same bits on every run. */
    wr_status (*reduce)(wr_backend *be, wr_reduction_id id, wr_box box, const void *args,
                        double *out);

    wr_status (*event_create)(wr_backend *be, wr_event **out);
    wr_status (*event_record)(wr_backend *be, wr_event *event);
    wr_status (*event_wait)(wr_backend *be, wr_event *event);
    wr_status (*event_seconds)(wr_backend *be, wr_event *from, wr_event *to, double *seconds);
    void (*event_destroy)(wr_backend *be, wr_event *event);
    wr_status (*wait)(wr_backend *be);

    const wr_fused_ops *fused; /* spectral/fused.h; null if the backend has no fused route */

    wr_status (*time_baseline)(wr_backend *be, int nx, int ny,
                               wr_baseline *out); /* null on a GPU */

    /* The rest serves several ranks, and each group may be null. */

    /* Chooses the device that `open` will take. */
    void (*take_place)(wr_place place);

    /* A second queue, for copies that are not ordered with any other work. */
    wr_status (*copy_beside)(wr_backend *be, wr_direction direction, wr_slice slice);
    wr_status (*wait_beside)(wr_backend *be);
    wr_status (*record_beside)(wr_backend *be, wr_event *event);
    /* Whether event_wait would return at once. */
    bool (*event_reached)(wr_backend *be, wr_event *event);

    /* Device memory that other processes of the node can open. `own` tells who made it. */
    wr_status (*shared_create)(wr_backend *be, size_t bytes, void **out, wr_memory_key *key);
    wr_status (*shared_open)(wr_backend *be, const wr_memory_key *key, size_t bytes, void **out);
    void (*shared_release)(wr_backend *be, void *memory, size_t bytes, bool own);
} wr_backend_ops;

#define WR_KERNEL_NAME(name, ...) #name " "
#define WR_KERNEL_NAMES WR_KERNELS(WR_KERNEL_NAME) WR_REDUCTIONS(WR_KERNEL_NAME)

/* The host backend is linked in. Any other is libwindrow-<name>.so, which exports the second. */
const wr_backend_ops *wr_host_backend(void);
const wr_backend_ops *wr_plugin_backend(void);

#ifdef __cplusplus
}
#endif
