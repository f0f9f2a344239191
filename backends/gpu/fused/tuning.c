#include "fused/tuning.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void wr_stage_name(const wr_stage *stage, char name[WR_STAGE_NAME_SIZE])
{
    static const char *const kinds[] = {"inverse", "points", "forward", "advance", "project"};
    const bool named = stage->kind < WR_ADVANCE;
    (void)snprintf(name, WR_STAGE_NAME_SIZE, "%s%s%s",
                   named ? stage->jobs[stage->job_count - 1].name : "", named ? "." : "",
                   kinds[stage->kind]);
}

static void override(const char *name, int *const *members, size_t count)
{
    const size_t length = strlen(name);
    const char *at = getenv("WINDROW_FUSED_TUNING");
    while (at && !(strncmp(at, name, length) == 0 && at[length] == '=')) {
        at = strchr(at, ' ');
        at += at != NULL;
    }
    if (!at)
        return;
    at += length;
    for (size_t n = 0; n < count && (*at == '=' || *at == ':'); n++) {
        const size_t digits = strspn(++at, "0123456789");
        if (digits > 0)
            *members[n] = (int)strtol(at, NULL, 10);
        at += digits;
    }
}

void wr_tune_layout(wr_grid_plan *grid)
{
    int *const members[] = {&grid->group_shift, &grid->in_tile, &grid->out_tile};
    override("layout", members, sizeof members / sizeof *members);
}

void wr_tune_kernel(const wr_stage *stage, wr_kernel_plan *plan)
{
    char name[WR_STAGE_NAME_SIZE];
    wr_stage_name(stage, name);
    int *const members[] = {&plan->first,  &plan->second,   &plan->third,
                            &plan->last,   &plan->width,    &plan->resident,
                            &plan->bundle, &plan->prefetch, &plan->fetch};
    override(name, members, sizeof members / sizeof *members);
}
