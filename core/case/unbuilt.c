/* What a case can ask for and Windrow cannot do. Building one of them deletes its line. */
#include "case/keys.h"

typedef struct request {
    bool made;
    const char *block, *key, *what, *remedy;
} request;

static wr_status refuse_any(const wr_config *config, wr_log *log, const request *requests,
                            size_t count)
{
    for (const request *r = requests; r < requests + count; r++)
        if (r->made)
            return wr_config_fail(config, log, r->block, r->key,
                                  "asks for %s, which is not built in this version; %s", r->what,
                                  r->remedy);
    return WR_OK;
}

wr_status wr_refuse_unbuilt(const wr_config *config, wr_log *log)
{
    const wr_windrow_config *windrow = &config->windrow;
    const request requests[] = {
        {windrow->level_set, "WINDROW", "with", "a level set", "leave it out"},
    };
    return refuse_any(config, log, requests, sizeof requests / sizeof *requests);
}
