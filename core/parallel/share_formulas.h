/* How `items` things in a row are dealt to `parts` ranks: the lowest ranks get the odd ones. */
#pragma once

#include "base/real.h"

/* The first item of `part`; that of part number `parts` is the end. */
WR_CONSTEXPR int wr_share_start(int items, int parts, int part)
{
    return part * (items / parts) + (part < items % parts ? part : items % parts);
}

WR_CONSTEXPR int wr_share_size(int items, int parts, int part)
{
    return items / parts + (part < items % parts);
}
