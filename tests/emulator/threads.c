#undef _FORTIFY_SOURCE /* it forbids jumps between stacks */

#include "threads.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { MAX_THREADS = 1024, STACK_BYTES = 1 << 17, GUARD_BYTES = 4096, POISON = 0xff };

/* The coroutines outlive a launch. Jumps switch between them, since swapcontext calls the kernel.
 */
static struct {
    wr_emulated_block block;
    wr_emulated_kernel kernel;
    const wr_fused_call *call;
    jmp_buf scheduler, threads[MAX_THREADS];
    int started, finished;
} machine;

static void yield(wr_emulated_block *block)
{
    if (!_setjmp(machine.threads[block->thread]))
        _longjmp(machine.scheduler, 1);
}

static void thread_main(void)
{
    for (;;) {
        yield(&machine.block);
        machine.kernel(&machine.block, machine.call);
        machine.finished++;
    }
}

static bool start_thread(void)
{
    static void *stacks[MAX_THREADS];
    ucontext_t context;
    getcontext(&context);
    context.uc_stack =
        (stack_t){.ss_sp = stacks[machine.started] = malloc(STACK_BYTES), .ss_size = STACK_BYTES};
    if (!context.uc_stack.ss_sp)
        return false;
    makecontext(&context, thread_main, 0);
    machine.block.thread = machine.started++;
    if (!_setjmp(machine.scheduler))
        setcontext(&context);
    return true;
}

static void resume(int thread)
{
    machine.block.thread = thread;
    if (!_setjmp(machine.scheduler))
        _longjmp(machine.threads[thread], 1);
}

static wr_status run_block(wr_launch_shape shape, wr_log *log)
{
    memset(machine.block.shared, POISON, (size_t)shape.shared_bytes + GUARD_BYTES);
    for (machine.finished = 0; machine.finished == 0;)
        for (int n = 0; n < shape.threads; n++)
            resume(machine.block.block % 2 ? shape.threads - 1 - n : n);
    if (machine.finished != shape.threads)
        return wr_fail(log, WR_NO_RESOURCE, "only some threads of a block reached a barrier");
    for (int n = 0; n < GUARD_BYTES; n++)
        if ((unsigned char)machine.block.shared[shape.shared_bytes + n] != POISON)
            return wr_fail(log, WR_NO_RESOURCE, "a block wrote beyond its shared memory");
    return WR_OK;
}

wr_status wr_emulate(wr_emulated_kernel kernel, unsigned blocks, wr_launch_shape shape,
                     const wr_fused_call *call, wr_log *log)
{
    while (machine.started < shape.threads)
        if (!start_thread())
            return wr_out_of_memory(log);
    machine.kernel = kernel;
    machine.call = call;
    machine.block = (wr_emulated_block){.blocks = blocks,
                                        .shared = malloc((size_t)shape.shared_bytes + GUARD_BYTES),
                                        .barrier = yield};
    wr_status status = machine.block.shared ? WR_OK : wr_out_of_memory(log);
    /* From the last, so that a block which wrongly depends on an earlier one shows it. */
    for (machine.block.block = blocks; status == WR_OK && machine.block.block-- > 0;)
        status = run_block(shape, log);
    free(machine.block.shared);
    return status;
}
