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

static bool comes_due(long long start, long long end, long long skip, long long first,
                      long long last)
{
    const long long due = first <= start ? start : first + (skip - (first - start) % skip) % skip;
    return due <= end && due <= last;
}

#define DUE(name)                                                                                  \
    output->name##_calc &&comes_due(output->name##_nstart, output->name##_nend,                    \
                                    output->name##_nskip, first, last),                            \
        "OUTPUT", #name "_calc"

wr_status wr_config_refuse_outputs(const wr_config *config, long long first, long long last,
                                   wr_log *log)
{
    const wr_output_config *output = &config->output;
    const request requests[] = {
        {DUE(tavg), "averaging of whole fields", "set it to false"},
        {DUE(point), "output at points", "set it to false"},
        {DUE(domain), "output of snapshots", "set it to false"},
        {DUE(xplane), "output of x planes", "set it to false"},
        {DUE(yplane), "output of y planes", "set it to false"},
        {DUE(zplane), "output of z planes", "set it to false"},
    };
    return refuse_any(config, log, requests, sizeof requests / sizeof *requests);
}
