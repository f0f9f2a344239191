// An AMD card. Interop is not built for it.
#include "card.h"

#include "backend.cuh"

wr_backend_ops wr_card_ops(void)
{
    return wr_gpu_base_ops();
}

int wr_card_number(void)
{
    int number = 0;
    (void)hipGetDevice(&number);
    return number;
}

void wr_card_adapt(wr_backend_info *)
{
}
