/* The calls into GCC's OpenACC runtime. */
#include "runtime.h"

#include <openacc.h>

bool wr_openacc_start(int device, wr_openacc_queue *queue)
{
    *queue = (wr_openacc_queue){NULL, NULL};
#ifdef WR_STAND_IN
    acc_set_device_num(device, acc_device_host);
    return true;
#else
    if (acc_get_num_devices(acc_device_nvidia) <= device)
        return false;
    acc_set_device_num(device, acc_device_nvidia); /* a second acc_init would abort */
    int on_card = 0;
#pragma acc parallel copyout(on_card) async(WR_OPENACC_QUEUE)
    on_card = acc_on_device(acc_device_nvidia);
    acc_wait(WR_OPENACC_QUEUE);
    *queue =
        (wr_openacc_queue){acc_get_current_cuda_context(), acc_get_cuda_stream(WR_OPENACC_QUEUE)};
    return on_card && queue->stream;
#endif
}
