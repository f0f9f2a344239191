#include "flow/mean_wind.h"

#include "flow/mean_wind_kernels.h"

#include <string.h>

wr_status wr_mean_wind_create(const wr_flow *flow, wr_mailbox *mail)
{
    return wr_mailbox_create(flow->spectral->device, WR_AT_mean_mode, 2 * sizeof(double), mail);
}

wr_status wr_mean_wind_request(const wr_flow *flow, double height, wr_mailbox *mail)
{
    const wr_bracket z =
        wr_bracket_at(flow->spectral->grid, false, height / flow->config->domain.z_i);
    const wr_levels own = wr_centres(flow->spectral);
    const wr_mean_wind_args args = {
        {flow->velocity[WR_X], flow->velocity[WR_Y]},
        {wr_among(own, z.low) ? z.low : -1, wr_among(own, z.high) ? z.high : -1},
        z.t,
        mail->device};
    WR_TRY(wr_launch(flow->spectral->device, WR_KERNEL_mean_wind,
                     (wr_box){2, 1, 1, 0, .reals_moved = 2}, &args));
    return wr_mailbox_post(flow->spectral->device, mail, WR_TO_HOST);
}

wr_status wr_mean_wind_collect(const wr_flow *flow, wr_mailbox *mail, double wind[2])
{
    WR_TRY(wr_mailbox_wait(flow->spectral->device, mail));
    memcpy(wind, mail->host, 2 * sizeof *wind);
    return wr_ranks_sum(flow->spectral->ranks, wind, 2);
}
