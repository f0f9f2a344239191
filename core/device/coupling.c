#include "device/coupling.h"

const wr_coupling_info *wr_coupling_describe(wr_coupling point)
{
#define WR_COUPLING_ROW(name, ...) {#name, __VA_ARGS__},
    static const wr_coupling_info table[] = {WR_COUPLING_POINTS(WR_COUPLING_ROW)};
    return &table[point];
}
