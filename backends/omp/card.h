/* What directives do not give: a description of the device, FFTs, events, and pinned and managed
 * memory. They come from the base of another backend, whose work goes on one stream. */
#pragma once

#include "runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

wr_backend_ops wr_card_ops(void);

/* The device that the card's `open` took, among those of the node. */
int wr_card_number(void);

/* Call once OpenMP has started. It amends `info`. */
void wr_card_adapt(wr_backend_info *info);

/* For interop. Checks that OpenACC's queue, OpenMP's memory and the FFT library share one context,
 * and moves the card's work onto the queue's stream until it leaves. */
wr_status wr_card_join(wr_backend *card, wr_openacc_queue queue, const void *openmp_memory);
void wr_card_leave(wr_backend *card);

#ifdef __cplusplus
}
#endif
