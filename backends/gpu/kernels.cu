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
constexpr int IN_ORDER_THREADS = 64; // such launches have few items, which should spread evenly

// A thread takes one (i, j), and one k or all of them in turn.
template <class Kernel>
__global__ void run_items(const WR_GPU_IN_PLACE typename Kernel::Args args, wr_box box)
{
    const unsigned item = blockIdx.x * blockDim.x + threadIdx.x, row = box.ni;
    if (item >= row * box.nj)
        return;
    if (Kernel::ORDER == WR_ANY_ORDER)
        Kernel::at(&args, item % row, item / row, box.k_first + blockIdx.y);
    else
        for (int k = 0; k < box.nk; k++)
            Kernel::at(&args, item % row, item / row, box.k_first + k);
}

template <class Kernel> void launch(gpuStream_t stream, wr_box box, const void *given)
{
    const auto &args = *static_cast<const typename Kernel::Args *>(given);
    const bool in_order = Kernel::ORDER == WR_IN_ORDER;
    const int threads = in_order ? IN_ORDER_THREADS : THREADS;
    const int end = box.k_first + (in_order ? 1 : box.nk);
    for (; box.k_first < end; box.k_first += MOST_BLOCKS_IN_Y) {
        const dim3 blocks(wr_ceil_div(box.ni * box.nj, threads),
                          wr_min_int(end - box.k_first, MOST_BLOCKS_IN_Y));
        run_items<Kernel><<<blocks, threads, 0, stream>>>(args, box);
    }
}

// Combines each thread's values in a fixed tree, and stores the block's.
template <class Reduction> __device__ void combine_block(const double *mine, double *out)
{
    __shared__ double tree[Reduction::VALUES][THREADS];
    for (int v = 0; v < Reduction::VALUES; v++)
        tree[v][threadIdx.x] = mine[v];
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        for (int v = 0; v < Reduction::VALUES && threadIdx.x < half; v++)
            tree[v][threadIdx.x] =
                wr_combine(Reduction::COMBINE, tree[v][threadIdx.x], tree[v][threadIdx.x + half]);
    }
    for (int v = 0; v < Reduction::VALUES && threadIdx.x == 0; v++)
        out[v] = tree[v][0];
}

// Combines items first, first + stride, ... below `end`, and then the block's threads.
template <class Reduction, class Item>
__device__ void combine_items(unsigned first, unsigned end, unsigned stride, Item item, double *out)
{
    double total[Reduction::VALUES], values[Reduction::VALUES];
    for (double &value : total)
        value = wr_combine_start(Reduction::COMBINE);
#pragma unroll 4
    for (unsigned n = first; n < end; n += stride) {
        item(n, values);
        for (int v = 0; v < Reduction::VALUES; v++)
            total[v] = wr_combine(Reduction::COMBINE, total[v], values[v]);
    }
    combine_block<Reduction>(total, out);
}

// Block (k, part) writes out[k][part].
template <class Reduction>
__global__ void reduce_items(const WR_GPU_IN_PLACE typename Reduction::Args args, wr_box box,
                             double *out)
{
    const unsigned row = box.ni;
    combine_items<Reduction>(
        blockIdx.y * THREADS + threadIdx.x, row * box.nj, gridDim.y * THREADS,
        [&](unsigned n, double *values) {
            Reduction::at(&args, n % row, n / row, box.k_first + blockIdx.x, values);
        },
        out + ((size_t)blockIdx.x * gridDim.y + blockIdx.y) * Reduction::VALUES);
}

template <class Reduction>
__global__ void reduce_parts(const double *partial, int parts, double *out)
{
    combine_items<Reduction>(
        threadIdx.x, parts, THREADS,
        [&](unsigned part, double *values) {
            for (int v = 0; v < Reduction::VALUES; v++)
                values[v] = partial[(blockIdx.x * parts + part) * Reduction::VALUES + v];
        },
        out + blockIdx.x * Reduction::VALUES);
}

// With few outputs each is cut into parts, so that the whole device works in either case.
template <class Reduction>
void reduce(gpuStream_t stream, wr_box box, const void *given, double *partial, double *out)
{
    static_assert(Reduction::VALUES <= WR_MAX_REDUCED, "the partial results must fit");
    const auto &args = *static_cast<const typename Reduction::Args *>(given);
    const int parts = wr_min_int(wr_ceil_div(box.ni * box.nj, 4 * THREADS),
                                 wr_max_int(WR_REDUCTION_BLOCKS / box.nk, 1));
    reduce_items<Reduction>
        <<<dim3(box.nk, parts), THREADS, 0, stream>>>(args, box, parts > 1 ? partial : out);
    if (parts > 1)
        reduce_parts<Reduction><<<box.nk, THREADS, 0, stream>>>(partial, parts, out);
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
    static const wr_gpu_kernels table = {{WR_KERNELS(WR_LAUNCHER)}, {WR_REDUCTIONS(WR_REDUCER)}};
    return &table;
}
