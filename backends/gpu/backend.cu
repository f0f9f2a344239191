// Memory, copies and events on one stream of one GPU.
#include "backend.cuh"

#include <cstdio>
#include <initializer_list>
#include <new>

wr_status wr_gpu_check(wr_backend *be, gpuError_t error, const char *doing)
{
    if (error == gpuSuccess)
        return WR_OK;
    (void)gpuGetLastError();
    return wr_fail(be->log, WR_NO_RESOURCE, WR_GPU_RUNTIME " failed while %s: %s", doing,
                   gpuGetErrorString(error));
}

wr_status wr_gpu_copy(wr_backend *be, gpuStream_t stream, wr_direction direction, wr_slice slice)
{
    const gpuMemcpyKind kind = direction == WR_TO_DEVICE ? gpuMemcpyHostToDevice
                               : direction == WR_TO_HOST ? gpuMemcpyDeviceToHost
                                                         : gpuMemcpyDeviceToDevice;
    const gpuError_t error =
        slice.rows == 1 ? gpuMemcpyAsync(slice.to, slice.from, slice.row_bytes, kind, stream)
                        : gpuMemcpy2DAsync(slice.to, slice.to_pitch, slice.from, slice.from_pitch,
                                           slice.row_bytes, slice.rows, kind, stream);
    return wr_gpu_check(be, error, "copying");
}

namespace
{

// Slabs of this size fill the device, and their transforms gain nothing from being larger.
constexpr size_t LIBRARY_SLAB_CELLS = 9 << 20;
constexpr size_t MANAGED_MARGIN = 256 << 20; // for kernels and FFT plans that are loaded later

void close_backend(wr_backend *be)
{
    delete be->deferred;
    (void)gpuFree(be->partial);
    for (const gpuStream_t stream : {be->stream, be->side_stream, be->pair_stream})
        if (stream)
            (void)gpuStreamDestroy(stream);
    if (be->pair_event)
        (void)gpuEventDestroy(be->pair_event);
    delete be;
}

wr_status start(wr_backend *be, wr_backend_info *info)
{
    int card = 0; // the current one: the first, unless a rank has taken its place
    WR_TRY(wr_gpu_check(be, gpuGetDevice(&card), "looking for a GPU"));
    WR_TRY(wr_gpu_check(be, gpuSetDevice(card), "looking for a GPU"));
    WR_TRY(wr_gpu_check(be, gpuGetDeviceProperties(&be->properties, card), "looking for a GPU"));
    for (gpuStream_t *stream : {&be->stream, &be->side_stream, &be->pair_stream})
        WR_TRY(
            wr_gpu_check(be, gpuStreamCreateWithFlags(stream, gpuStreamNonBlocking), "starting"));
    WR_TRY(wr_gpu_check(be, gpuEventCreateWithFlags(&be->pair_event, gpuEventDisableTiming),
                        "starting"));
    WR_TRY(wr_gpu_check(
        be, gpuMalloc(&be->partial, sizeof(double) * WR_REDUCTION_BLOCKS * WR_MAX_REDUCED),
        "starting"));
    size_t total;
    WR_TRY(wr_gpu_check(be, gpuMemGetInfo(&info->free_bytes, &total), "starting"));
    (void)snprintf(info->device, sizeof info->device, "%.127s", be->properties.name);
    info->cache_cells = LIBRARY_SLAB_CELLS;
    info->bus_address = (be->properties.pciDomainID & 0x7fff) << 16 | be->properties.pciBusID << 8 |
                        be->properties.pciDeviceID;
    info->can_manage = WR_GPU_OFFERS_MANAGED && be->properties.managedMemory;
    be->managed_room = info->free_bytes;
    return WR_OK;
}

wr_status open_backend(wr_precision precision, wr_log *log, wr_backend **out, wr_backend_info *info)
{
    wr_backend *be = new (std::nothrow) wr_backend();
    if (!be)
        return wr_out_of_memory(log);
    be->log = log;
    be->precision = precision;
    const wr_status status = start(be, info);
    if (status == WR_OK)
        *out = be;
    else
        close_backend(be);
    return status;
}

wr_status configure(wr_backend *be, wr_backend_options options)
{
    be->managed = options.managed;
    return WR_OK;
}

// The driver would grant more than the card holds, and then page, which can hang the card. Pages
// count as used only once they are touched, so what was granted is tallied as well.
wr_status allocate_managed(wr_backend *be, size_t bytes, const char *doing, void **out)
{
    size_t room, total;
    WR_TRY(wr_gpu_check(be, gpuStreamSynchronize(be->stream), doing));
    WR_TRY(wr_gpu_check(be, gpuMemGetInfo(&room, &total), doing));
    room = room < be->managed_room ? room : be->managed_room;
    room = room < MANAGED_MARGIN ? 0 : room - MANAGED_MARGIN;
    if (bytes > room)
        return wr_fail(be->log, WR_NO_RESOURCE,
                       "%zu more bytes of managed memory are refused: the card has room for %zu",
                       bytes, room);
    be->managed_room -= bytes;
    return wr_gpu_check(be, gpuMallocManaged(out, bytes), doing);
}

wr_status allocate(wr_backend *be, wr_memory kind, size_t bytes, void **out)
{
    char doing[64];
    (void)snprintf(doing, sizeof doing, "allocating %zu bytes", bytes);
    if (be->managed && kind == WR_DEVICE_MEMORY)
        return allocate_managed(be, bytes, doing, out);
    return wr_gpu_check(
        be, kind == WR_PINNED_MEMORY ? gpuMallocHost(out, bytes) : gpuMalloc(out, bytes), doing);
}

void release(wr_backend *be, wr_memory kind, void *memory)
{
    (void)wr_gpu_flush(be);
    (void)gpuStreamSynchronize(be->stream);
    (void)(kind == WR_PINNED_MEMORY ? gpuFreeHost(memory) : gpuFree(memory));
}

wr_status zero(wr_backend *be, void *memory, size_t bytes)
{
    constexpr size_t WORD = sizeof(unsigned);
    if (be->deferred && bytes % WORD == 0 && reinterpret_cast<size_t>(memory) % WORD == 0)
        return be->deferred->clear(static_cast<unsigned *>(memory), bytes / WORD);
    WR_TRY(wr_gpu_flush(be));
    return wr_gpu_check(be, gpuMemsetAsync(memory, 0, bytes, be->stream), "clearing memory");
}

wr_status copy(wr_backend *be, wr_direction direction, wr_slice slice)
{
    WR_TRY(wr_gpu_flush(be));
    return wr_gpu_copy(be, be->stream, direction, slice);
}

wr_status create_event(wr_backend *be, wr_event **out)
{
    gpuEvent_t event;
    WR_TRY(wr_gpu_check(be, gpuEventCreate(&event), "making an event"));
    *out = reinterpret_cast<wr_event *>(event);
    return WR_OK;
}

wr_status record_event(wr_backend *be, wr_event *event)
{
    WR_TRY(wr_gpu_flush(be));
    return wr_gpu_check(be, gpuEventRecord(wr_gpu_event(event), be->stream), "queueing an event");
}

wr_status wait_for_event(wr_backend *be, wr_event *event)
{
    WR_TRY(wr_gpu_flush(be));
    return wr_gpu_check(be, gpuEventSynchronize(wr_gpu_event(event)), "running kernels");
}

wr_status seconds_between(wr_backend *be, wr_event *from, wr_event *to, double *seconds)
{
    float milliseconds = 0;
    const gpuError_t error =
        gpuEventElapsedTime(&milliseconds, wr_gpu_event(from), wr_gpu_event(to));
    *seconds = 1e-3 * milliseconds;
    return wr_gpu_check(be, error, "reading a timer");
}

void destroy_event(wr_backend *, wr_event *event)
{
    (void)gpuEventDestroy(wr_gpu_event(event));
}

wr_status wait_for_all(wr_backend *be)
{
    WR_TRY(wr_gpu_flush(be));
    return wr_gpu_check(be, gpuStreamSynchronize(be->stream), "running kernels");
}

} // namespace

wr_backend_ops wr_gpu_base_ops()
{
    wr_backend_ops ops = {
        .kernel_names = WR_KERNEL_NAMES,
        .open = open_backend,
        .close = close_backend,
        .configure = configure,
        .alloc = allocate,
        .release = release,
        .zero = zero,
        .copy = copy,
        .fft_plan = wr_gpu_fft_plan,
        .fft_run = wr_gpu_fft_run,
        .fft_destroy = wr_gpu_fft_destroy,
        .event_create = create_event,
        .event_record = record_event,
        .event_wait = wait_for_event,
        .event_seconds = seconds_between,
        .event_destroy = destroy_event,
        .wait = wait_for_all,
    };
    wr_gpu_add_peer_ops(&ops);
    return ops;
}
