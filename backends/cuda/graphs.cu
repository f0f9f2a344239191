// Launches on a small grid, collected and replayed as CUDA graphs, which shortens the gaps between
// kernels. A run of launches that comes a second time gets a graph. From then on only the arguments
// that have changed, such as those that hold the time step, go to the driver.
#include "backend.cuh"

#include <algorithm>
#include <cstring>
#include <list>
#include <new>
#include <vector>

namespace
{

constexpr size_t SHORTEST_RUN = 3, LONGEST_RUN = 128, MOST_RUNS = 64;

// A memset would end the run of launches.
__global__ void clear_words(unsigned *words, size_t count)
{
    for (size_t n = blockIdx.x * blockDim.x + threadIdx.x; n < count; n += gridDim.x * blockDim.x)
        words[n] = 0;
}

struct Launch {
    wr_gpu_launch shape;
    size_t offsets[wr_gpu_launch::MOST_ARGUMENTS + 1]; // of the arguments in their run's bytes
};

bool same_size(dim3 a, dim3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool operator==(const Launch &a, const Launch &b)
{
    return a.shape.symbol == b.shape.symbol && a.shape.function == b.shape.function &&
           same_size(a.shape.blocks, b.shape.blocks) &&
           same_size(a.shape.threads, b.shape.threads) &&
           a.shape.beside_last == b.shape.beside_last;
}

struct Run {
    std::vector<Launch> launches;
    std::vector<char> bytes;
    CUgraph graph = nullptr;
    CUgraphExec ready = nullptr;
    std::vector<CUgraphNode> nodes;

    Run() = default;
    Run(const Run &) = delete;

    ~Run()
    {
        if (ready)
            (void)cuGraphExecDestroy(ready);
        if (graph)
            (void)cuGraphDestroy(graph);
    }
};

class Graphs final : public wr_deferred_launches
{
  public:
    explicit Graphs(wr_backend *backend) : be(backend)
    {
    }

    wr_status add(const wr_gpu_launch &launch) override
    {
        try {
            Launch kept = {launch, {pending.bytes.size()}};
            for (int n = 0; n < launch.argument_count; n++) {
                const char *argument = static_cast<const char *>(launch.arguments[n]);
                pending.bytes.insert(pending.bytes.end(), argument, argument + launch.sizes[n]);
                kept.offsets[n + 1] = pending.bytes.size();
            }
            pending.launches.push_back(kept);
        } catch (const std::bad_alloc &) {
            return wr_out_of_memory(be->log);
        }
        return pending.launches.size() < LONGEST_RUN ? WR_OK : flush();
    }

    wr_status clear(unsigned *words, size_t count) override
    {
        constexpr unsigned THREADS = 256;
        const unsigned blocks = std::min<size_t>(count / THREADS + 1, 2048);
        return add({reinterpret_cast<const void *>(clear_words),
                    nullptr,
                    blocks,
                    THREADS,
                    0,
                    2,
                    {&words, &count},
                    {sizeof words, sizeof count}});
    }

    wr_status flush() override
    {
        wr_status status;
        try {
            status = start_pending();
        } catch (const std::bad_alloc &) {
            status = wr_out_of_memory(be->log);
        }
        pending.launches.clear();
        pending.bytes.clear();
        return status;
    }

  private:
    wr_backend *be;
    Run pending;
    std::list<Run> seen; // the latest first
    void *arguments[wr_gpu_launch::MOST_ARGUMENTS] = {};

    wr_status check(CUresult result) const
    {
        return wr_gpu_check_module(be, result, "launching");
    }

    // Of pending launch n, valid until the next call.
    wr_status describe(size_t n, CUDA_KERNEL_NODE_PARAMS *node)
    {
        const Launch &launch = pending.launches[n];
        const wr_gpu_launch &s = launch.shape;
        for (int a = 0; a < s.argument_count; a++)
            arguments[a] = &pending.bytes[launch.offsets[a]];
        *node = {s.function,  s.blocks.x,  s.blocks.y,     s.blocks.z, s.threads.x,
                 s.threads.y, s.threads.z, s.shared_bytes, arguments};
        return s.symbol ? wr_gpu_check(be, cudaGetFuncBySymbol(&node->func, s.symbol), "launching")
                        : WR_OK;
    }

    wr_status launch_one_by_one()
    {
        for (size_t n = 0; n < pending.launches.size(); n++) {
            CUDA_KERNEL_NODE_PARAMS k;
            WR_TRY(describe(n, &k));
            WR_TRY(check(cuLaunchKernel(k.func, k.gridDimX, k.gridDimY, k.gridDimZ, k.blockDimX,
                                        k.blockDimY, k.blockDimZ, k.sharedMemBytes, be->stream,
                                        k.kernelParams, nullptr)));
        }
        return WR_OK;
    }

    wr_status build(Run &run)
    {
        run.nodes.resize(run.launches.size());
        WR_TRY(check(cuGraphCreate(&run.graph, 0)));
        // A node waits for those from `first` up to `end`: one, or a pair.
        for (size_t n = 0, first = 0, end = 0; n < run.launches.size(); n++) {
            if (!run.launches[n].shape.beside_last)
                first = end, end = n;
            CUDA_KERNEL_NODE_PARAMS node;
            WR_TRY(describe(n, &node));
            WR_TRY(check(cuGraphAddKernelNode(&run.nodes[n], run.graph, &run.nodes[first],
                                              end - first, &node)));
        }
        return check(cuGraphInstantiateWithFlags(&run.ready, run.graph, 0));
    }

    wr_status update(Run &run)
    {
        for (size_t n = 0; n < run.launches.size(); n++) {
            const Launch &launch = run.launches[n];
            const size_t first = launch.offsets[0],
                         end = launch.offsets[launch.shape.argument_count];
            if (memcmp(&run.bytes[first], &pending.bytes[first], end - first) == 0)
                continue;
            CUDA_KERNEL_NODE_PARAMS node;
            WR_TRY(describe(n, &node));
            WR_TRY(check(cuGraphExecKernelNodeSetParams(run.ready, run.nodes[n], &node)));
        }
        return WR_OK;
    }

    wr_status start_pending()
    {
        if (pending.launches.size() < SHORTEST_RUN)
            return launch_one_by_one();
        const auto known = std::find_if(seen.begin(), seen.end(), [&](const Run &run) {
            return run.launches == pending.launches;
        });
        if (known == seen.end()) {
            if (seen.size() == MOST_RUNS)
                seen.pop_back();
            seen.emplace_front().launches = pending.launches;
            return launch_one_by_one();
        }
        seen.splice(seen.begin(), seen, known);
        WR_TRY(known->ready ? update(*known) : build(*known));
        known->bytes.swap(pending.bytes);
        return check(cuGraphLaunch(known->ready, be->stream));
    }
};

} // namespace

wr_deferred_launches *gpuDeferLaunches(wr_backend *be)
{
    return new (std::nothrow) Graphs(be);
}
