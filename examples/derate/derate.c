/* A controller in C: it holds the first disk of a case below a limit of power, by its thrust
 * coefficient. Usage: derate CASE WATTS STEPS */
#include <windrow.h>

#include <stdio.h>
#include <stdlib.h>

static void print_notice(void *context, const char *message)
{
    (void)context;
    (void)fprintf(stderr, "notice: %s\n", message);
}

static wr_status derate(wr_sim *sim, double limit, long steps)
{
    const double gain = 0.05, usual = 1.33;
    const wr_turbine_state *turbines;
    int count;
    wr_status status = wr_sim_set_control(sim, 0, WR_CONTROL_THRUST_COEFFICIENT, usual);
    for (long step = 1; step <= steps && status == WR_OK; step++) {
        status = wr_sim_step(sim);
        if (status == WR_OK)
            status = wr_sim_turbines(sim, &turbines, &count);
        if (status != WR_OK)
            break;
        const double power = turbines[0].power, now = turbines[0].thrust_coefficient;
        const double next = now * (1 + gain * (limit - power) / (limit + power));
        status =
            wr_sim_set_control(sim, 0, WR_CONTROL_THRUST_COEFFICIENT, next < usual ? next : usual);
        if (step % 50 == 0)
            printf("%7.1f s: %.0f kW at a thrust coefficient of %.3f\n", wr_sim_progress(sim).time,
                   power / 1e3, now);
    }
    return status == WR_OK ? wr_sim_checkpoint(sim) : status;
}

int main(int count, char **words)
{
    if (count != 4) {
        (void)fputs("usage: derate CASE WATTS STEPS\n", stderr);
        return WR_BAD_INPUT;
    }
    wr_sim *sim;
    wr_status status = wr_sim_open(words[1], &(wr_options){.notice = print_notice}, &sim);
    if (status == WR_OK)
        status = wr_sim_start(sim);
    if (status == WR_OK)
        status = derate(sim, strtod(words[2], NULL), strtol(words[3], NULL, 10));
    if (status != WR_OK)
        (void)fprintf(stderr, "%s\n", wr_sim_error(sim));
    wr_sim_close(sim);
    return (int)status;
}
