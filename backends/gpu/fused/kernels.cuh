// All that a generated kernel includes. The templates move and transform data; the physics comes
// from the core's terms.
#pragma once

#include "fused/platform.cuh"

#include "fused/advance.cuh"
#include "fused/columns.cuh"
#include "fused/project.cuh"
#include "fused/rows.cuh"
#include "terms.h"
