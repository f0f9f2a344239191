/* The backend `omp`. */
#include "offload.h"

static wr_status omp_open(wr_precision precision, wr_log *log, wr_backend **out,
                          wr_backend_info *info)
{
    const wr_status status = wr_offload_ops().open(precision, log, out, info);
    info->can_manage = false;
    return status;
}

const wr_backend_ops *wr_plugin_backend(void)
{
    static wr_backend_ops ops;
    ops = wr_offload_ops();
    ops.open = omp_open;
    return &ops;
}
