/* A backend for `windrow check` alone. It plans a case's fused kernels for the card that
 * $WINDROW_TEST_CARD names, and prints a line for each. Built with WITH_COMPILER, it compiles them
 * too, or only those whose source matches the expression $WINDROW_TEST_KERNELS. */
#include "compiler.h"
#include "host/host.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    wr_gpu_limits limits;
} cards[] = {{"gfx90a:sramecc+:xnack-", {110, 64, 1024, 131072, 64 << 10, 64 << 10}},
             {"gfx942:sramecc+:xnack-", {304, 64, 1024, 131072, 64 << 10, 64 << 10}},
             {"sm_86", {84, 32, 1024, 65536, 99 << 10, 100 << 10}},
             {"sm_90", {132, 32, 1024, 65536, 227 << 10, 228 << 10}}};

static wr_log *case_log;

#ifdef WITH_COMPILER
/* In an AMD code object's notes, which are MessagePack: a small number is one byte, after its key.
 */
static const char *scratch_use(wr_image image)
{
    static const char key[] = ".private_segment_fixed_size";
    const char *found = memmem(image.bytes, image.size, key, strlen(key));
    return !found ? "unknown" : found[strlen(key)] == 0 ? "none" : "some";
}

static bool is_wanted(const char *source)
{
    const char *pattern = getenv("WINDROW_TEST_KERNELS");
    regex_t wanted;
    if (!pattern || regcomp(&wanted, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return true;
    const bool matches = regexec(&wanted, source, 0, NULL, 0) == 0;
    regfree(&wanted);
    return matches;
}
#endif

static wr_status compile(const wr_runtime *runtime, const char *source, wr_log *log, wr_image *out)
{
    const char *scratch = "unknown";
    *out = (wr_image){0};
#ifdef WITH_COMPILER
    if (is_wanted(source)) {
        WR_TRY(wr_gpu_compile(runtime, source, log, out));
        scratch = scratch_use(*out);
    }
#else
    (void)runtime, (void)log;
#endif
    if (!out->bytes)
        *out = (wr_image){calloc(1, 1), 1};
    char *line = strdup(source);
    for (char *c = line; c && (c = strchr(c, '\n'));)
        *c = ' ';
    printf("kernel, scratch %s: %s\n", scratch, line ? line : "");
    free(line);
    return WR_OK;
}

static wr_status load(wr_backend *be, wr_image image, wr_launch_shape shape, void **kernel,
                      int *resident)
{
    (void)be, (void)image, (void)shape;
    *kernel = NULL;
    *resident = 1;
    return WR_OK;
}

static wr_status create(wr_backend *be, wr_grid grid, wr_fused_axis axis, wr_fused **out,
                        wr_layout *layout)
{
    const char *name = getenv("WINDROW_TEST_CARD");
    for (size_t n = 0; name && n < sizeof cards / sizeof *cards; n++) {
        if (strncmp(cards[n].name, name, strlen(name)) != 0)
            continue;
        wr_runtime runtime = {be,
                              wr_host_backend(),
                              be->log,
                              be->precision,
                              cards[n].limits,
                              .compile = compile,
                              .load = load};
        (void)snprintf(runtime.target, sizeof runtime.target, "%s", cards[n].name);
        case_log = be->log;
        return wr_fused_route_create(&runtime, grid, axis, out, layout);
    }
    return wr_fail(be->log, WR_NO_RESOURCE, "WINDROW_TEST_CARD names no card");
}

/* A check compiles nothing by itself, and only now have all its kernels been asked for. */
static void destroy(wr_fused *fused)
{
    wr_log kept = *case_log;
    const wr_status status = wr_fused_route_compile(fused);
    puts("put off:");
    if (status != WR_OK || wr_fused_route_compile_rest(fused) != WR_OK)
        printf("failed: %s\n", case_log->error);
    *case_log = kept;
    wr_fused_route_destroy(fused);
}

/* With room for any case, so that it is planned only once. */
static wr_status open_card(wr_precision precision, wr_log *log, wr_backend **out,
                           wr_backend_info *info)
{
    WR_TRY(wr_host_backend()->open(precision, log, out, info));
    info->free_bytes = (size_t)1 << 50;
    return WR_OK;
}

const wr_backend_ops *wr_plugin_backend(void)
{
    static wr_fused_ops fused = WR_FUSED_ROUTE_OPS(create);
    static wr_backend_ops ops;
    fused.destroy = destroy;
    ops = *wr_host_backend();
    ops.open = open_card;
    ops.fused = &fused;
    return &ops;
}
