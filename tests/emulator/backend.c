/* The backend `emulator`: the host's, plus the GPU's fused kernels compiled for the CPU. */
#include "host/host.h"
#include "threads.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct module {
    int file; /* stays open, since the loader knows a library by its path */
    void *library;
    wr_emulated_kernel kernel;
} module;

static int memory_file(const char *bytes, size_t size, char path[64])
{
    const int file = memfd_create("kernel", MFD_CLOEXEC);
    (void)snprintf(path, 64, "/proc/%d/fd/%d", (int)getpid(), file);
    return file >= 0 && write(file, bytes, size) == (ssize_t)size ? file : -1;
}

static bool run_compiler(char *input, char *output)
{
    char *const command[] = {EMULATOR_COMPILER,
                             "-std=c++20",
                             "-O0",
                             "-w",
                             "-shared",
                             "-fPIC",
                             "-nostdlib",
                             "-fno-exceptions",
                             "-pipe",
                             ("-I" PROJECT_FOLDER "/core"),
                             ("-I" PROJECT_FOLDER "/backends/gpu"),
                             "-include",
                             (PROJECT_FOLDER "/tests/emulator/prelude.hpp"),
                             "-x",
                             "c++",
                             input,
                             "-o",
                             output,
                             "-lm",
                             "-lc",
                             NULL};
    pid_t child;
    int status;
    return posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

static wr_status compile(const wr_runtime *runtime, const char *source, wr_log *log, wr_image *out)
{
    (void)runtime;
    char input[64], output[64];
    const int text = memory_file(source, strlen(source), input),
              library = memory_file("", 0, output);
    bool built = text >= 0 && library >= 0 && run_compiler(input, output);
    if (built) {
        out->size = lseek(library, 0, SEEK_END);
        out->bytes = malloc(out->size);
        built = out->bytes && pread(library, out->bytes, out->size, 0) == (ssize_t)out->size;
    }
    close(text);
    close(library);
    return built ? WR_OK
                 : wr_fail(log, WR_NO_RESOURCE, "cannot compile for the emulator:\n%s", source);
}

static wr_status load(wr_backend *be, wr_image image, wr_launch_shape shape, void **kernel,
                      int *resident)
{
    (void)shape;
    module *loaded = calloc(1, sizeof *loaded);
    if (!loaded)
        return wr_out_of_memory(be->log);
    *kernel = loaded;
    *resident = 1;
    char path[64];
    loaded->file = memory_file(image.bytes, image.size, path);
    loaded->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = loaded->library ? dlsym(loaded->library, "wr_fused_kernel") : NULL;
    memcpy(&loaded->kernel, &symbol, sizeof symbol);
    return symbol ? WR_OK : wr_fail(be->log, WR_NO_RESOURCE, "cannot load a kernel: %s", dlerror());
}

static wr_status launch(wr_backend *be, void *kernel, unsigned blocks, wr_launch_shape shape,
                        wr_pairing pairing, const wr_fused_call *call)
{
    (void)pairing;
    return wr_emulate(((module *)kernel)->kernel, blocks, shape, call, be->log);
}

static void unload(wr_backend *be, void *kernel)
{
    (void)be;
    module *loaded = kernel;
    if (loaded->library)
        dlclose(loaded->library);
    close(loaded->file);
    free(loaded);
}

static wr_status create(wr_backend *be, wr_grid grid, wr_fused_axis axis, wr_fused **out,
                        wr_layout *layout)
{
    /* An H100's limits or an MI250X's, but for a number of multiprocessors that cuts the marches
     * unevenly. */
    const wr_gpu_limits nvidia = {7, 32, 1024, 65536, 227 * 1024, 228 * 1024};
    const wr_gpu_limits amd = {7, 64, 1024, 131072, 64 * 1024, 64 * 1024};
    const char *vendor = getenv("WINDROW_EMULATE");
    const wr_runtime runtime = {be,
                                wr_host_backend(),
                                be->log,
                                be->precision,
                                vendor && strcmp(vendor, "amd") == 0 ? amd : nvidia,
                                "emulator " EMULATOR_VERSION,
                                compile,
                                load,
                                launch,
                                unload,
                                "emulator"};
    return wr_fused_route_create(&runtime, grid, axis, out, layout);
}

static wr_status map_shared(wr_backend *be, int file, size_t bytes, void **out)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED)
        return wr_fail(be->log, WR_NO_RESOURCE, "cannot map shared memory");
    *out = memory;
    return WR_OK;
}

/* A GPU's IPC, as a file in memory whose path is the key. It stays open until the process ends. */
static wr_status shared_create(wr_backend *be, size_t bytes, void **out, wr_memory_key *key)
{
    const int file = memory_file("", 0, key->bytes);
    return map_shared(be, ftruncate(file, (off_t)bytes) == 0 ? file : -1, bytes, out);
}

static wr_status shared_open(wr_backend *be, const wr_memory_key *key, size_t bytes, void **out)
{
    const int file = open(key->bytes, O_RDWR | O_CLOEXEC);
    const wr_status status = map_shared(be, file, bytes, out);
    close(file);
    return status;
}

static void shared_release(wr_backend *be, void *memory, size_t bytes, bool own)
{
    (void)be, (void)own;
    (void)munmap(memory, bytes);
}

const wr_backend_ops *wr_plugin_backend(void)
{
    static const wr_fused_ops fused = WR_FUSED_ROUTE_OPS(create);
    static wr_backend_ops ops;
    ops = *wr_host_backend();
    ops.fused = &fused;
    ops.shared_create = shared_create;
    ops.shared_open = shared_open;
    ops.shared_release = shared_release;
    return &ops;
}
