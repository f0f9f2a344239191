/* The fields that a run can average or write: their names, levels and units. */
#pragma once

#include "case/units.h"

/* The stress is in the order of WR_XX and so on, and the subgrid heat flux follows it. */
typedef enum wr_field {
    /* clang-format off */
    WR_FIELD_U, WR_FIELD_V, WR_FIELD_W, WR_FIELD_THETA, WR_FIELD_P,
    WR_FIELD_OMEGA_X, WR_FIELD_OMEGA_Y, WR_FIELD_OMEGA_Z,
    WR_FIELD_TAU_XX, WR_FIELD_TAU_YY, WR_FIELD_TAU_XY,
    WR_FIELD_TAU_XZ, WR_FIELD_TAU_YZ, WR_FIELD_TAU_ZZ,
    WR_FIELD_Q_X, WR_FIELD_Q_Y, WR_FIELD_Q_Z,
    WR_FIELD_CS2,
    WR_FIELD_FX, WR_FIELD_FY, WR_FIELD_FZ,
    /* Covariances over time, which only an average has. */
    WR_FIELD_UU, WR_FIELD_VV, WR_FIELD_WW, WR_FIELD_UV, WR_FIELD_UW, WR_FIELD_VW,
    WR_FIELD_THETA2, WR_FIELD_UTHETA, WR_FIELD_VTHETA, WR_FIELD_WTHETA,
    /* Another field, averaged from the two nearest levels. These are never stored. */
    WR_FIELD_W_CENTRE, WR_FIELD_FZ_CENTRE, WR_FIELD_U_FACE, WR_FIELD_V_FACE, WR_FIELD_THETA_FACE,
    WR_FIELD_COUNT
    /* clang-format on */
} wr_field;

/* Sets of fields, as a wr_fields. */
#define WR_ONLY(field) ((wr_fields)1 << (field))
#define WR_FIELDS(first, last) (WR_ONLY(WR_FIELD_##last + 1) - WR_ONLY(WR_FIELD_##first))
#define WR_VELOCITY WR_FIELDS(U, W)
#define WR_STATE WR_FIELDS(U, THETA)
#define WR_VORTICITY WR_FIELDS(OMEGA_X, OMEGA_Z)
#define WR_STRESS WR_FIELDS(TAU_XX, TAU_ZZ)
#define WR_HEAT_FLUX WR_FIELDS(Q_X, Q_Z)
#define WR_FORCE WR_FIELDS(FX, FZ)
#define WR_COVARIANCES WR_FIELDS(UU, WTHETA)
#define WR_THERMAL (WR_ONLY(WR_FIELD_THETA) | WR_HEAT_FLUX | WR_FIELDS(THETA2, WTHETA))

static inline bool wr_has_field(wr_fields set, wr_field field)
{
    return (set & WR_ONLY(field)) != 0;
}

typedef struct wr_field_info {
    const char *name, *group; /* either selects it in a key */
    bool on_faces;
    const wr_unit *unit;
    const char *long_name, *standard_name;
    wr_field from[2]; /* the factors of a covariance; first, what a moved field is made from */
} wr_field_info;

extern const wr_field_info wr_field_table[WR_FIELD_COUNT];

/* The field itself, unless it is one that is made from another. */
wr_field wr_stored_field(wr_field field);

/* What is stored, times `scale`, plus `offset`, is in SI units. */
typedef struct wr_conversion {
    double scale, offset;
} wr_conversion;

wr_conversion wr_field_conversion(const wr_config *config, wr_field field);
/* Converts `count` values; `to` may be `from`. */
void wr_field_to_si(const wr_config *config, wr_field field, const double *from, size_t count,
                    double *to);
