#include "fused/cache.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const uint64_t hash_start = 14695981039346656037U;

/* FNV-1a. */
static uint64_t hash(uint64_t state, const char *bytes, size_t size)
{
    for (size_t n = 0; n < size; n++)
        state = (state ^ (unsigned char)bytes[n]) * 1099511628211U;
    return state;
}

static uint64_t key_of(const wr_runtime *runtime, const char *source)
{
    const wr_embedded headers = wr_embedded_headers();
    uint64_t key = hash(hash_start, runtime->target, strlen(runtime->target));
    for (int n = 0; n < headers.count; n++)
        key = hash(key, headers.texts[n], strlen(headers.texts[n]));
    return hash(key, source, strlen(source));
}

static bool path_of(uint64_t key, const char *kind, char path[PATH_MAX])
{
    const char *places[][2] = {{getenv("WINDROW_CACHE"), ""},
                               {getenv("XDG_CACHE_HOME"), "/windrow"},
                               {getenv("HOME"), "/.cache/windrow"}};
    for (size_t n = 0; n < sizeof places / sizeof *places; n++)
        if (places[n][0] && places[n][0][0])
            return snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".%s", places[n][0], places[n][1],
                            key, kind) < PATH_MAX;
    return false;
}

/* A file is the image's hash and then the image. */
static bool read_image(const char *path, wr_image *out)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    struct stat status;
    uint64_t stored = 0;
    *out = (wr_image){0};
    if (fstat(fileno(file), &status) == 0 && fread(&stored, sizeof stored, 1, file) == 1) {
        out->size = status.st_size - sizeof stored;
        out->bytes = malloc(out->size + 1);
    }
    const bool whole = out->bytes && fread(out->bytes, 1, out->size, file) == out->size &&
                       hash(hash_start, out->bytes, out->size) == stored;
    (void)fclose(file);
    if (!whole) {
        free(out->bytes);
        *out = (wr_image){0};
    }
    return whole;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

static bool write_image(const char *path, wr_image image)
{
    char aside[PATH_MAX + 8];
    (void)snprintf(aside, sizeof aside, "%s.XXXXXX", path);
    make_parents(aside);
    const int file = mkstemp(aside);
    if (file < 0)
        return false;
    const uint64_t check = hash(hash_start, image.bytes, image.size);
    const bool written = write(file, &check, sizeof check) == sizeof check &&
                         write(file, image.bytes, image.size) == (ssize_t)image.size;
    if (close(file) == 0 && written && rename(aside, path) == 0)
        return true;
    unlink(aside);
    return false;
}

wr_status wr_cached_compile(const wr_runtime *runtime, const char *source, wr_log *log,
                            wr_image *out)
{
    char path[PATH_MAX];
    const bool cached = path_of(key_of(runtime, source), "kernel", path);
    if (cached && read_image(path, out))
        return WR_OK;
    WR_TRY(runtime->compile(runtime, source, log, out));
    if (cached)
        (void)write_image(path, *out);
    return WR_OK;
}

static bool plan_path(const wr_runtime *runtime, const char *source, char path[PATH_MAX])
{
    return path_of(hash(key_of(runtime, source), runtime->card, strlen(runtime->card)), "plan",
                   path);
}

bool wr_recall_plan(const wr_runtime *runtime, const char *source, char plan[WR_PLAN_TEXT_SIZE])
{
    char path[PATH_MAX];
    wr_image stored;
    if (!plan_path(runtime, source, path) || !read_image(path, &stored))
        return false;
    (void)snprintf(plan, WR_PLAN_TEXT_SIZE, "%.*s", (int)stored.size, stored.bytes);
    free(stored.bytes);
    return true;
}

wr_status wr_remember_plan(const wr_runtime *runtime, const char *source, const char *plan)
{
    char path[PATH_MAX];
    if (plan_path(runtime, source, path) &&
        write_image(path, (wr_image){(char *)plan, strlen(plan)}))
        return WR_OK;
    return wr_fail(
        runtime->log, WR_NO_RESOURCE,
        "the tuned plans cannot be kept; set WINDROW_CACHE to a folder that can be written");
}
