/* LLVM's x86_64 offload device. It shares the host's addresses, so FFTW works on its memory. */
#include "card.h"

#include <stdio.h>

wr_backend_ops wr_card_ops(void)
{
    return *wr_host_backend();
}

int wr_card_number(void)
{
    return 0;
}

void wr_card_adapt(wr_backend_info *info)
{
    (void)snprintf(info->device, sizeof info->device,
                   "LLVM's x86_64 offload device (a stand-in on the CPU)");
    info->can_manage = true; /* as both sides reach all of its memory */
}

wr_status wr_card_join(wr_backend *card, wr_openacc_queue queue, const void *openmp_memory)
{
    (void)card, (void)queue, (void)openmp_memory;
    return WR_OK;
}

void wr_card_leave(wr_backend *card)
{
    (void)card;
}
