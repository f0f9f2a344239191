#include "fused/overrides.h"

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

#define PLAN_MEMBERS(plan)                                                                         \
    {                                                                                              \
        &(plan)->first, &(plan)->second, &(plan)->third, &(plan)->last, &(plan)->width,            \
            &(plan)->resident, &(plan)->bundle, &(plan)->prefetch, &(plan)->fetch, &(plan)->split, \
            &(plan)->mirror, NULL                                                                  \
    }

void wr_format_plan(wr_kernel_plan plan, char text[WR_PLAN_TEXT_SIZE])
{
    int *const members[] = PLAN_MEMBERS(&plan);
    for (int n = 0, used = 0; members[n] && used < WR_PLAN_TEXT_SIZE; n++)
        used += snprintf(text + used, WR_PLAN_TEXT_SIZE - used, n ? ":%d" : "%d", *members[n]);
}

static void parse_members(const char *text, int *const *members)
{
    for (; *members; members++) {
        const size_t digits = strspn(text, "0123456789");
        if (digits > 0)
            **members = (int)strtol(text, NULL, 10);
        if (text[digits] != ':')
            return;
        text += digits + 1;
    }
}

void wr_parse_plan(const char *text, wr_kernel_plan *plan)
{
    parse_members(text, (int *const[])PLAN_MEMBERS(plan));
}

/* What follows "name=" in the environment's list, or nothing. */
static const char *override_of(const char *name)
{
    const size_t length = strlen(name);
    const char *at = getenv("WINDROW_FUSED_TUNING");
    while (at && !(strncmp(at, name, length) == 0 && at[length] == '=')) {
        at = strchr(at, ' ');
        at += at != NULL;
    }
    return at ? at + length + 1 : "";
}

void wr_override_layout(wr_grid_plan *grid)
{
    parse_members(override_of("layout"), (int *const[]){&grid->group_shift, &grid->tile, NULL});
}

void wr_override_plan(const wr_stage *stage, wr_kernel_plan *plan)
{
    char name[WR_STAGE_NAME_SIZE];
    wr_stage_name(stage, name);
    wr_parse_plan(override_of(name), plan);
}
