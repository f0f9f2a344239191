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
    const wr_flow_cond_config *flow = &config->flow_cond;
    const wr_windrow_config *windrow = &config->windrow;
    const bool coriolis = config->coriolis.coriolis_forcing != 0;
    const bool integral = flow->lbc_mom == WR_MOM_INTEGRAL;
    const request requests[] = {
        {windrow->level_set, "WINDROW", "with", "a level set", "leave it out"},
        {windrow->scalars, "WINDROW", "with", "temperature (scalars)", "leave it out"},
        {*windrow->precursor != '\0', "WINDROW", "precursor", "a precursor", "leave it out"},
        {coriolis, "CORIOLIS", "coriolis_forcing", "the Coriolis force", "set it to 0"},
        {integral, "FLOW_COND", "lbc_mom", "the integral wall model", "2 is the log law"},
        {flow->inflow_type != 0, "FLOW_COND", "inflow_type", "an inflow", "0 is periodic"},
        {flow->use_sponge, "FLOW_COND", "use_sponge", "a sponge layer", "set it to false"},
        {flow->use_random_force, "FLOW_COND", "use_random_force", "a random force", "turn it off"},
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
