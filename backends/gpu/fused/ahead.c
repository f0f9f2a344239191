/* Fills the disk cache with a later run's kernels, while the GPU works on the present one. */
#include "fused/kernel.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct job {
    wr_compilation common; /* first */
    wr_runtime runtime;
    wr_log log; /* nobody reads it: the run that needs the kernels meets any failure again */
    pthread_t thread;
    int count;
    wr_kernel kernels[];
} job;

static void *compile(void *context)
{
    job *j = context;
    (void)wr_kernels_compile(&j->runtime, j->kernels, j->count, true);
    return NULL;
}

static void release(job *j)
{
    for (int n = 0; n < j->count; n++)
        wr_kernel_free(&j->runtime, &j->kernels[n]);
    free(j);
}

static void finish(wr_compilation *compilation)
{
    job *j = (job *)compilation;
    (void)pthread_join(j->thread, NULL);
    release(j);
}

wr_compilation *wr_kernels_compile_ahead(const wr_runtime *runtime, const wr_kernel *kernels,
                                         int count)
{
    job *j = calloc(1, sizeof *j + (size_t)count * sizeof *kernels);
    if (!j)
        return NULL;
    j->common.finish = finish;
    j->runtime = *runtime;
    j->runtime.log = &j->log;
    for (const wr_kernel *k = kernels; k < kernels + count; k++)
        if (wr_kernel_is_due(k) && (j->kernels[j->count].source = strdup(k->source)))
            j->kernels[j->count++].slow = k->slow;
    if (pthread_create(&j->thread, NULL, compile, j) == 0)
        return &j->common;
    release(j);
    return NULL;
}
