// Expands the core's lists into GPU kernels. Compiled once for each precision.
#include "vendor.h"

#define WR_INLINE static __host__ __device__ __forceinline__
#define WR_UNROLL WR_GPU_UNROLL

#ifdef __CUDA_ARCH__
#include "fused/root.cuh"
#endif

#include "backend.cuh"
#include "device/combine.h"
#include "kernels.h"

namespace
{

constexpr int THREADS = 256, MOST_BLOCKS_IN_Y = 65535;
constexpr int ITEM_THREADS = 128; // so that a kernel with many registers still has several blocks
constexpr int IN_ORDER_THREADS = 64; // such launches have few items, which should spread evenly
constexpr int STRIP = 8;             // columns of modes that threads go down together
constexpr int PATCH_BLOCKS = 512;    // of a plane, that go up the levels before the next ones start
constexpr int LANE_ITEMS = 16;       // a thread of a reduction should have this many to combine
constexpr int FEWEST_LANES = 8;      // that still read whole runs of memory

template <class... Parameters, class... Arguments>
wr_status start(wr_backend *be, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                const Arguments &...arguments)
{
    static_assert(((sizeof(Parameters) == sizeof(Arguments)) && ...), "they are copied as bytes");
    if (be->deferred)
        return be->deferred->add({reinterpret_cast<const void *>(kernel),
                                  nullptr,
                                  blocks,
                                  threads,
                                  0,
                                  sizeof...(arguments),
                                  {&arguments...},
                                  {sizeof arguments...}});
    kernel<<<blocks, threads, 0, be->stream>>>(arguments...);
    return wr_gpu_check(be, gpuGetLastError(), "launching a kernel");
}

// A thread takes one (i, j), and one k or all of them in turn. Threads go along the rows, or down
// strips of them where the fused route keeps only a few columns side by side in memory.
template <class Kernel>
__global__ void WR_GPU_BLOCK_LIMIT(THREADS)
    run_items(const WR_GPU_IN_PLACE typename Kernel::Args args, wr_box box, bool in_strips)
{
    const unsigned item = (blockIdx.z * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
    const int i = in_strips ? item / STRIP / box.nj * STRIP + item % STRIP : item % box.ni;
    const int j = in_strips ? item / STRIP % box.nj : item / box.ni;
    if (i >= box.ni || j >= box.nj)
        return;
    if (Kernel::ORDER == WR_ANY_ORDER)
        Kernel::at(&args, i, j, box.k_first + blockIdx.y);
    else
        for (int k = 0; k < box.nk; k++)
            Kernel::at(&args, i, j, box.k_first + k);
}

// A block takes one j.
template <class Kernel>
__global__ void WR_GPU_BLOCK_LIMIT(WR_MOST_LANES)
    run_waves(const WR_GPU_IN_PLACE typename Kernel::Args args, wr_box box)
{
    for (int k = 0; k < box.nk; k++) {
        Kernel::at(&args, threadIdx.x, blockIdx.x, box.k_first + k);
        __syncthreads();
    }
}

template <class Kernel> wr_status launch(wr_backend *be, wr_box box, const void *given)
{
    const auto &args = *static_cast<const typename Kernel::Args *>(given);
    if constexpr (Kernel::ORDER == WR_IN_WAVES)
        return start(be, run_waves<Kernel>, box.nj, box.ni, args, box);
    const bool in_order = Kernel::ORDER == WR_IN_ORDER;
    const int threads = in_order ? IN_ORDER_THREADS : ITEM_THREADS;
    const bool in_strips = be->narrow_groups && box.of_modes;
    const int row = in_strips ? wr_ceil_div(box.ni, STRIP) * STRIP : box.ni;
    const int end = box.k_first + (in_order ? 1 : box.nk);
    // A patch's neighbouring levels are still in cache, where a large plane's would not be.
    const int plane = wr_ceil_div(row * box.nj, threads),
              patches = wr_ceil_div(plane, PATCH_BLOCKS);
    for (; box.k_first < end; box.k_first += MOST_BLOCKS_IN_Y) {
        const dim3 blocks(wr_ceil_div(plane, patches),
                          wr_min_int(end - box.k_first, MOST_BLOCKS_IN_Y), patches);
        WR_TRY(start(be, run_items<Kernel>, blocks, threads, args, box, in_strips));
    }
    return WR_OK;
}

// A block is [team][lane]. Each team combines its lanes' values in a fixed tree, and stores them
// unless `out` is null.
template <class Reduction> __device__ void combine_lanes(const double *mine, double *out)
{
    __shared__ double tree[Reduction::VALUES][THREADS];
    const unsigned place = threadIdx.y * blockDim.x + threadIdx.x;
    for (int v = 0; v < Reduction::VALUES; v++)
        tree[v][place] = mine[v];
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        for (int v = 0; v < Reduction::VALUES && threadIdx.x < half; v++)
            tree[v][place] = wr_combine(Reduction::COMBINE, tree[v][place], tree[v][place + half]);
    }
    for (int v = 0; v < Reduction::VALUES && threadIdx.x == 0 && out; v++)
        out[v] = tree[v][place];
}

// Combines the values that `count` calls of `next` give, and then the team's lanes.
template <class Reduction, class Next>
__device__ void combine_items(unsigned count, Next next, double *out)
{
    double total[Reduction::VALUES], values[Reduction::VALUES];
    for (double &value : total)
        value = wr_combine_start(Reduction::COMBINE);
#pragma unroll 4
    for (unsigned n = 0; n < count; n++) {
        next(values);
        for (int v = 0; v < Reduction::VALUES; v++)
            total[v] = wr_combine(Reduction::COMBINE, total[v], values[v]);
    }
    combine_lanes<Reduction>(total, out);
}

// How many of first, first + stride, ... lie below `end`.
__device__ unsigned strides_below(unsigned first, unsigned stride, unsigned end)
{
    return first < end ? (end - first - 1) / stride + 1 : 0;
}

// A team takes one part of one k, and writes out[k][part].
template <class Reduction>
__global__ void WR_GPU_BLOCK_LIMIT(THREADS)
    reduce_items(const WR_GPU_IN_PLACE typename Reduction::Args args, wr_box box, double *out)
{
    const unsigned row = box.ni, k = blockIdx.x * blockDim.y + threadIdx.y;
    const unsigned first = blockIdx.y * blockDim.x + threadIdx.x, stride = gridDim.y * blockDim.x;
    const unsigned stride_i = stride % row, stride_j = stride / row;
    const bool wanted = k < static_cast<unsigned>(box.nk);
    unsigned i = first % row, j = first / row; // stepped, since a division costs more than an item
    combine_items<Reduction>(
        wanted ? strides_below(first, stride, row * box.nj) : 0,
        [&](double *values) {
            Reduction::at(&args, i, j, box.k_first + k, values);
            const bool wraps = i + stride_i >= row;
            i += stride_i - (wraps ? row : 0);
            j += stride_j + wraps;
        },
        wanted ? out + ((size_t)k * gridDim.y + blockIdx.y) * Reduction::VALUES : nullptr);
}

template <class Reduction>
__global__ void reduce_parts(const double *partial, int parts, double *out)
{
    const double *part = partial + (blockIdx.x * parts + threadIdx.x) * Reduction::VALUES;
    combine_items<Reduction>(
        strides_below(threadIdx.x, THREADS, parts),
        [&](double *values) {
            for (int v = 0; v < Reduction::VALUES; v++)
                values[v] = part[v];
            part += THREADS * Reduction::VALUES;
        },
        out + blockIdx.x * Reduction::VALUES);
}

// Few outputs are each cut into parts, and many small ones share a block, so that the whole device
// works in every case.
template <class Reduction>
wr_status reduce(wr_backend *be, wr_box box, const void *given, double *out)
{
    static_assert(Reduction::VALUES <= WR_MAX_REDUCED, "the partial results must fit");
    const auto &args = *static_cast<const typename Reduction::Args *>(given);
    const int items = box.ni * box.nj;
    const int parts =
        wr_min_int(wr_ceil_div(items, 4 * THREADS), wr_max_int(WR_REDUCTION_BLOCKS / box.nk, 1));
    int lanes = THREADS;
    while (box.nk > WR_REDUCTION_BLOCKS && lanes > FEWEST_LANES && items < LANE_ITEMS * lanes)
        lanes /= 2;
    const int teams = THREADS / lanes;
    WR_TRY(start(be, reduce_items<Reduction>, dim3(wr_ceil_div(box.nk, teams), parts),
                 dim3(lanes, teams), args, box, parts > 1 ? be->partial : out));
    return parts > 1 ? start(be, reduce_parts<Reduction>, box.nk, THREADS, be->partial, parts, out)
                     : WR_OK;
}

__global__ void do_nothing()
{
}

// It fails if this file holds no code that the card and its driver can run.
gpuError_t try_loading()
{
    gpuFuncAttributes unused;
    return gpuFuncGetAttributes(&unused, reinterpret_cast<const void *>(do_nothing));
}

#define WR_WRAP(name, constants)                                                                   \
    struct name##_kernel {                                                                         \
        using Args = wr_##name##_args;                                                             \
        static constexpr int constants;                                                            \
        template <class... A> static __device__ __forceinline__ void at(A... a)                    \
        {                                                                                          \
            wr_##name##_at(a...);                                                                  \
        }                                                                                          \
    };
#define WR_COMMA ,
#define WR_WRAP_KERNEL(name, order) WR_WRAP(name, ORDER = order)
#define WR_WRAP_REDUCTION(name, values, combine)                                                   \
    WR_WRAP(name, VALUES = values WR_COMMA COMBINE = combine)
WR_KERNELS(WR_WRAP_KERNEL)
WR_REDUCTIONS(WR_WRAP_REDUCTION)

} // namespace

#ifdef WR_KERNELS_SINGLE
const wr_gpu_kernels *wr_gpu_kernels_single()
#else
const wr_gpu_kernels *wr_gpu_kernels_double()
#endif
{
#define WR_LAUNCHER(name, ...) launch<name##_kernel>,
#define WR_REDUCER(name, ...) reduce<name##_kernel>,
    static const wr_gpu_kernels table = {
        {WR_KERNELS(WR_LAUNCHER)}, {WR_REDUCTIONS(WR_REDUCER)}, try_loading};
    return &table;
}
