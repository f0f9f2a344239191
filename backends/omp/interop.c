/* The backend `interop`: OpenACC takes some of the omp backend's kernels, on the same memory. */
#include "offload.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

static const char *const separators = ", \t";

/* Hands OpenACC the kernels and reductions whose names match. False if none does. */
static bool assign_matching(wr_backend *be, const char *pattern)
{
#define NAME_OF(name, ...) #name,
    static const char *const names[] = {WR_KERNELS(NAME_OF) WR_REDUCTIONS(NAME_OF)};
    bool found = false;
    for (size_t n = 0; n < sizeof names / sizeof *names; n++)
        if (fnmatch(pattern, names[n], 0) == 0)
            be->on_openacc[n] = found = true;
    return found;
}

static wr_status assign(wr_backend *be, const char *patterns)
{
    memset(be->on_openacc, 0, sizeof be->on_openacc);
    if (strcmp(patterns, "none") == 0)
        return WR_OK;
    for (const char *at = patterns; *(at += strspn(at, separators));
         at += strcspn(at, separators)) {
        char pattern[64];
        (void)snprintf(pattern, sizeof pattern, "%.*s", (int)strcspn(at, separators), at);
        if (!assign_matching(be, strcmp(pattern, "all") == 0 ? "*" : pattern))
            return wr_fail(be->log, WR_BAD_INPUT,
                           "WINDROW openacc_kernels has '%s', which matches no kernel. Give auto, "
                           "all, none, or patterns of the names that `windrow bench` lists",
                           pattern);
    }
    return WR_OK;
}

/* OpenACC takes the kernels that march through levels: the products and the pressure solve. */
static void assign_by_default(wr_backend *be)
{
#define ORDER_OF(name, order) order,
    static const int orders[] = {WR_KERNELS(ORDER_OF)};
    for (int n = 0; n < WR_KERNEL_COUNT; n++)
        be->on_openacc[n] = orders[n] == WR_IN_ORDER;
}

/* Each runtime must see what the other wrote through the same pointer. */
static wr_status check_hand_over(wr_backend *be)
{
    const wr_backend_ops ops = wr_offload_ops();
    double total = 0;
    WR_TRY(ops.zero(be, be->partial, sizeof total));
    be->openacc->add(be->partial, 1);
    WR_TRY(be->card_ops.wait(be->card));
    be->openmp->add(be->partial, 20);
    be->openacc->add(be->partial, 300);
    WR_TRY(be->card_ops.wait(be->card));
    WR_TRY(ops.copy(be, WR_TO_HOST, (wr_slice){&total, be->partial, sizeof total, 1, 0, 0}));
    return total == 321
               ? WR_OK
               : wr_fail(be->log, WR_NO_RESOURCE,
                         "OpenACC and OpenMP do not see each other's writes to device memory");
}

/* The card has made its context current by now, so OpenACC adopts it. */
static wr_status start_openacc(wr_backend *be, wr_precision precision)
{
    wr_openacc_queue queue;
    if (!wr_openacc_start(wr_card_number(), &queue))
        return wr_fail(be->log, WR_NO_RESOURCE,
                       "OpenACC finds no GPU; it needs libgomp and libgomp-plugin-nvptx of the GCC "
                       "that built it");
    WR_TRY(wr_card_join(be->card, queue, be->partial));
    be->openacc =
        precision == WR_SINGLE ? wr_openacc_kernels_single() : wr_openacc_kernels_double();
    assign_by_default(be);
    return check_hand_over(be);
}

static void interop_close(wr_backend *be)
{
    const wr_backend_ops ops = wr_offload_ops();
    (void)ops.wait(be);
    if (be->openacc)
        wr_card_leave(be->card);
    ops.close(be);
}

static wr_status interop_open(wr_precision precision, wr_log *log, wr_backend **out,
                              wr_backend_info *info)
{
    wr_backend *be;
    WR_TRY(wr_offload_ops().open(precision, log, &be, info));
    const wr_status status = start_openacc(be, precision);
    if (status == WR_OK)
        *out = be;
    else
        interop_close(be);
    return status;
}

static wr_status interop_configure(wr_backend *be, wr_backend_options options)
{
    be->managed = options.managed;
    if (be->card_ops.configure)
        WR_TRY(be->card_ops.configure(be->card, options));
    return options.openacc_kernels ? assign(be, options.openacc_kernels) : WR_OK;
}

const wr_backend_ops *wr_plugin_backend(void)
{
    static wr_backend_ops ops;
    ops = wr_offload_ops();
    ops.open = interop_open;
    ops.close = interop_close;
    ops.configure = interop_configure;
    return &ops;
}
