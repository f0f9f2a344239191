#include "case/fields.h"

#define CENTRES false
#define FACES true
#define NAMED(name, group, levels, unit, long_name, standard_name)                                 \
    {                                                                                              \
        name, group, levels, &wr_##unit##_unit, long_name, standard_name,                          \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }
#define PLAIN(name, group, levels, unit, long_name)                                                \
    NAMED(name, group, levels, unit, long_name, NULL)
#define MADE(name, group, levels, unit, long_name, a, b)                                           \
    {                                                                                              \
        name, group, levels, &wr_##unit##_unit, long_name, NULL,                                   \
        {                                                                                          \
            WR_FIELD_##a, WR_FIELD_##b                                                             \
        }                                                                                          \
    }
#define MOVED(name, levels, unit, long_name, a) MADE(name, NULL, levels, unit, long_name, a, a)

const wr_field_info wr_field_table[WR_FIELD_COUNT] = {
    NAMED("u", "velocity", CENTRES, speed, "velocity along x", "x_wind"),
    NAMED("v", "velocity", CENTRES, speed, "velocity along y", "y_wind"),
    NAMED("w", "velocity", FACES, speed, "upward velocity", "upward_air_velocity"),
    NAMED("theta", "temperature", CENTRES, kelvin, "potential temperature",
          "air_potential_temperature"),
    PLAIN("p", "pressure", CENTRES, stress, "kinematic pressure"),
    PLAIN("omega_x", "vorticity", FACES, rate, "vorticity about x"),
    PLAIN("omega_y", "vorticity", FACES, rate, "vorticity about y"),
    PLAIN("omega_z", "vorticity", FACES, rate, "vorticity about z"),
    PLAIN("tau_xx", "stress", CENTRES, stress, "subgrid and viscous flux of u along x"),
    PLAIN("tau_yy", "stress", CENTRES, stress, "subgrid and viscous flux of v along y"),
    PLAIN("tau_xy", "stress", CENTRES, stress, "subgrid and viscous flux of u along y"),
    PLAIN("tau_xz", "stress", FACES, stress, "subgrid and viscous upward flux of u"),
    PLAIN("tau_yz", "stress", FACES, stress, "subgrid and viscous upward flux of v"),
    PLAIN("tau_zz", "stress", CENTRES, stress, "subgrid and viscous upward flux of w"),
    PLAIN("q_x", "heat_flux", CENTRES, heat_flux, "subgrid flux of theta along x"),
    PLAIN("q_y", "heat_flux", CENTRES, heat_flux, "subgrid flux of theta along y"),
    PLAIN("q_z", "heat_flux", FACES, heat_flux, "subgrid upward flux of theta"),
    PLAIN("cs2", "cs2", FACES, number, "squared Smagorinsky coefficient"),
    PLAIN("fx", "force", CENTRES, force, "turbines' force per mass along x"),
    PLAIN("fy", "force", CENTRES, force, "turbines' force per mass along y"),
    PLAIN("fz", "force", FACES, force, "turbines' upward force per mass"),
    MADE("uu", "covariances", CENTRES, stress, "resolved variance of u", U, U),
    MADE("vv", "covariances", CENTRES, stress, "resolved variance of v", V, V),
    MADE("ww", "covariances", FACES, stress, "resolved variance of w", W, W),
    MADE("uv", "covariances", CENTRES, stress, "resolved covariance of u and v", U, V),
    MADE("uw", "covariances", FACES, stress, "resolved upward flux of u", U_FACE, W),
    MADE("vw", "covariances", FACES, stress, "resolved upward flux of v", V_FACE, W),
    MADE("theta2", "temperature", CENTRES, kelvin2, "resolved variance of theta", THETA, THETA),
    MADE("utheta", "heat_flux", CENTRES, heat_flux, "resolved flux of theta along x", U, THETA),
    MADE("vtheta", "heat_flux", CENTRES, heat_flux, "resolved flux of theta along y", V, THETA),
    MADE("wtheta", "heat_flux", FACES, heat_flux, "resolved upward flux of theta", THETA_FACE, W),
    MOVED("w_centre", CENTRES, speed, "upward velocity at the cells' centres", W),
    MOVED("fz_centre", CENTRES, force, "turbines' upward force at the cells' centres", FZ),
    MOVED("u_face", FACES, speed, "velocity along x on the faces", U),
    MOVED("v_face", FACES, speed, "velocity along y on the faces", V),
    MOVED("theta_face", FACES, kelvin, "potential temperature on the faces", THETA),
};

wr_field wr_stored_field(wr_field field)
{
    return field >= WR_FIELD_W_CENTRE ? wr_field_table[field].from[0] : field;
}

wr_conversion wr_field_conversion(const wr_config *config, wr_field field)
{
    const wr_unit *unit = wr_field_table[field].unit;
    const double scale = wr_unit_size(config, unit);
    return (wr_conversion){scale,
                           unit == &wr_kelvin_unit ? scale : 0}; /* theta is T / T_scale - 1 */
}

void wr_field_to_si(const wr_config *config, wr_field field, const double *from, size_t count,
                    double *to)
{
    const wr_conversion si = wr_field_conversion(config, field);
    for (size_t n = 0; n < count; n++)
        to[n] = si.scale * from[n] + si.offset;
}
