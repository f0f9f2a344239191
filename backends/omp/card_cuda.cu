// An NVIDIA card.
#include "card.h"

#include "backend.cuh"

wr_backend_ops wr_card_ops(void)
{
    return wr_gpu_base_ops();
}

int wr_card_number(void)
{
    int number = 0;
    (void)cudaGetDevice(&number);
    return number;
}

// LLVM's runtime asks for blocking waits, which more than double the cost of a small kernel.
void wr_card_adapt(wr_backend_info *)
{
    CUdevice device;
    if (cuCtxGetDevice(&device) == CUDA_SUCCESS)
        (void)cuDevicePrimaryCtxSetFlags(device, CU_CTX_SCHED_SPIN);
}

wr_status wr_card_join(wr_backend *card, wr_openacc_queue queue, const void *openmp_memory)
{
    const CUstream stream = static_cast<CUstream>(queue.stream);
    CUcontext library = nullptr, of_queue = nullptr, openmp = nullptr;
    (void)cuStreamGetCtx(card->stream, &library);
    (void)cuStreamGetCtx(stream, &of_queue);
    (void)cuPointerGetAttribute(&openmp, CU_POINTER_ATTRIBUTE_CONTEXT,
                                reinterpret_cast<CUdeviceptr>(openmp_memory));
    if (!library || queue.context != library || of_queue != library || openmp != library)
        return wr_fail(card->log, WR_NO_RESOURCE,
                       "the runtimes do not share one CUDA context: OpenACC has %p, its queue %p, "
                       "OpenMP %p and cuFFT %p",
                       queue.context, static_cast<void *>(of_queue), static_cast<void *>(openmp),
                       static_cast<void *>(library));
    WR_TRY(wr_gpu_check(card, cudaStreamDestroy(card->stream), "starting"));
    card->stream = stream;
    return WR_OK;
}

void wr_card_leave(wr_backend *card)
{
    card->stream = nullptr; // OpenACC's, and not the card's to destroy
}
