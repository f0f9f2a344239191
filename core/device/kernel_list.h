/* The one list of everything that runs on a device. Every backend expands it, so a new kernel needs
 * a line here, an #include in kernels.h, and nothing under backends/. */
#pragma once

/* X(name, order): void wr_<name>_at(const wr_<name>_args *, int i, int j, int k), called for each
 * item of a wr_box. i is the contiguous index. With WR_ANY_ORDER no item may touch what another
 * writes. With WR_IN_ORDER each (i, j) takes its k in turn, and may read what it wrote before.
 * With WR_IN_WAVES each j takes its k in turn, and may read what all of its i wrote before. */
#define WR_KERNELS(X) WR_TERMS(WR_LIBRARY_KERNELS, X) WR_PLAIN_KERNELS(X)
#define WR_PLAIN_KERNELS(X)                                                                        \
    X(library_advance, WR_ANY_ORDER)                                                               \
    X(exchange_modes, WR_ANY_ORDER)                                                                \
    X(exchange_plane, WR_ANY_ORDER)                                                                \
    X(mirror_modes, WR_ANY_ORDER)                                                                  \
    X(start_recipe, WR_ANY_ORDER)                                                                  \
    X(shift_mean, WR_ANY_ORDER)                                                                    \
    X(frame_phases, WR_ANY_ORDER)                                                                  \
    X(wall_law, WR_ANY_ORDER)                                                                      \
    X(surface_layer, WR_ANY_ORDER)                                                                 \
    X(integral_wall_pressure, WR_ANY_ORDER)                                                        \
    X(integral_wall_filter, WR_ANY_ORDER)                                                          \
    X(integral_wall_budget, WR_ANY_ORDER)                                                          \
    X(integral_wall_fit, WR_ANY_ORDER)                                                             \
    X(integral_wall_supply, WR_ANY_ORDER)                                                          \
    X(buoyancy, WR_ANY_ORDER)                                                                      \
    X(random_force, WR_ANY_ORDER)                                                                  \
    X(canopy_drag, WR_ANY_ORDER)                                                                   \
    X(hold_wind, WR_ANY_ORDER)                                                                     \
    X(mean_wind, WR_ANY_ORDER)                                                                     \
    X(inflow_theta, WR_ANY_ORDER)                                                                  \
    X(inflow_stream, WR_ANY_ORDER)                                                                 \
    X(pressure_pivots, WR_ANY_ORDER)                                                               \
    X(pressure_eliminate, WR_IN_ORDER)                                                             \
    X(pressure_project, WR_IN_ORDER)                                                               \
    X(pressure_correct, WR_IN_ORDER)                                                               \
    X(pressure_recover, WR_IN_ORDER)                                                               \
    X(slab_ends, WR_IN_ORDER)                                                                      \
    X(interface_gains, WR_ANY_ORDER)                                                               \
    X(interface_solve, WR_ANY_ORDER)                                                               \
    X(slab_enter, WR_ANY_ORDER)                                                                    \
    X(slab_floor, WR_ANY_ORDER)                                                                    \
    X(history, WR_ANY_ORDER)                                                                       \
    X(divergence, WR_ANY_ORDER)                                                                    \
    X(fill_planes, WR_ANY_ORDER)                                                                   \
    X(plane_coefficient, WR_ANY_ORDER)                                                             \
    X(lagrangian_fetch, WR_ANY_ORDER)                                                              \
    X(lagrangian_settle, WR_ANY_ORDER)                                                             \
    X(lagrangian_relax, WR_ANY_ORDER)                                                              \
    X(fill_marked, WR_ANY_ORDER)                                                                   \
    X(stored_stress, WR_IN_ORDER)                                                                  \
    X(smoothed_wind, WR_ANY_ORDER)                                                                 \
    X(stored_products, WR_ANY_ORDER)                                                               \
    X(stored_germano, WR_ANY_ORDER)                                                                \
    X(solid_stress, WR_ANY_ORDER)                                                                  \
    X(solid_wind, WR_ANY_ORDER)                                                                    \
    X(solid_smooth, WR_IN_WAVES)                                                                   \
    X(solid_carry_early, WR_ANY_ORDER)                                                             \
    X(solid_carry_late, WR_IN_WAVES)                                                               \
    X(solid_unproject, WR_ANY_ORDER)                                                               \
    X(solid_amend, WR_ANY_ORDER)                                                                   \
    X(gather_rotor_wind, WR_ANY_ORDER)                                                             \
    X(deposit_rotor_force, WR_ANY_ORDER)                                                           \
    X(disk_weigh, WR_ANY_ORDER)                                                                    \
    X(disk_respond, WR_ANY_ORDER)                                                                  \
    X(disk_spread, WR_ANY_ORDER)                                                                   \
    X(sample_lines, WR_ANY_ORDER)                                                                  \
    X(spread_lines, WR_ANY_ORDER)                                                                  \
    X(sample_gradients, WR_ANY_ORDER)                                                              \
    X(sample_fluxes, WR_ANY_ORDER)                                                                 \
    X(sample_pressure, WR_ANY_ORDER)                                                               \
    X(add_planes, WR_ANY_ORDER)                                                                    \
    X(update_mean, WR_ANY_ORDER)                                                                   \
    X(update_covariance, WR_ANY_ORDER)                                                             \
    X(probe, WR_ANY_ORDER)                                                                         \
    X(add_spectrum, WR_ANY_ORDER)

/* X(name, values, combine): void wr_<name>_at(const wr_<name>_args *, int i, int j, int k,
 * double *out) gives `values` numbers an item. For each k they are combined over all (i, j), by
 * WR_SUM or WR_MAXIMUM. */
#define WR_REDUCTIONS(X)                                                                           \
    X(plane_sum, 1, WR_SUM)                                                                        \
    X(plane_size, 1, WR_SUM)                                                                       \
    X(velocity_moments, 8, WR_SUM)                                                                 \
    X(stress_work, 5, WR_SUM)                                                                      \
    X(eddy_flux, 3, WR_SUM)                                                                        \
    X(force_work, 7, WR_SUM)                                                                       \
    X(heat_moments, 3, WR_SUM)                                                                     \
    X(plane_maximum, 1, WR_MAXIMUM)                                                                \
    X(mean_ranges, 5, WR_MAXIMUM)                                                                  \
    X(kinetic_energy, 1, WR_SUM)                                                                   \
    X(inlet_wind, 1, WR_SUM)                                                                       \
    X(average_line_wind, 5, WR_SUM)                                                                \
    X(disk_measure, 5, WR_SUM)

/* T(X, name): work that passes through physical space, described as in spectral/term.h. Its header
 * goes into terms.h. X is only handed on. */
#define WR_TERMS(T, X)                                                                             \
    T(X, synthesis)                                                                                \
    T(X, peak)                                                                                     \
    T(X, analysis)                                                                                 \
    T(X, convection)                                                                               \
    T(X, stress)                                                                                   \
    T(X, solenoidal_stress)                                                                        \
    T(X, edited_stress)                                                                            \
    T(X, solenoidal_edited_stress)                                                                 \
    T(X, stored_strain)                                                                            \
    T(X, solid_forcing)                                                                            \
    T(X, lost_convection)                                                                          \
    T(X, neutral_air)                                                                              \
    T(X, heated_air)                                                                               \
    T(X, sheared_neutral_air)                                                                      \
    T(X, sheared_heated_air)                                                                       \
    T(X, heated_stress)                                                                            \
    T(X, solenoidal_heated_stress)                                                                 \
    T(X, fringe_sample)                                                                            \
    T(X, fringe_forecast)                                                                          \
    T(X, fringe_relax)                                                                             \
    T(X, heated_fringe_forecast)                                                                   \
    T(X, heated_fringe_relax)                                                                      \
    T(X, fringe_blend)                                                                             \
    T(X, products)                                                                                 \
    T(X, solenoidal_products)                                                                      \
    T(X, germano)                                                                                  \
    T(X, solenoidal_germano)                                                                       \
    T(X, moments)                                                                                  \
    T(X, solenoidal_moments)

/* The kernels that spectral/library_kernels.h makes from each term. */
#define WR_LIBRARY_KERNELS(X, name)                                                                \
    X(name##_spread, WR_ANY_ORDER)                                                                 \
    X(name##_inner, WR_IN_ORDER)                                                                   \
    X(name##_edge, WR_IN_ORDER)                                                                    \
    X(name##_gather, WR_ANY_ORDER)

enum { WR_ANY_ORDER, WR_IN_ORDER, WR_IN_WAVES };
enum { WR_MOST_LANES = 256 }; /* the largest ni of a launch in waves */
enum { WR_SUM, WR_MAXIMUM };
enum { WR_MAX_REDUCED = 16 }; /* the most values of one reduction */

#define WR_KERNEL_ID(name, order) WR_KERNEL_##name,
typedef enum wr_kernel_id { WR_KERNELS(WR_KERNEL_ID) WR_KERNEL_COUNT } wr_kernel_id;

#define WR_REDUCTION_ID(name, values, combine) WR_REDUCTION_##name,
typedef enum wr_reduction_id { WR_REDUCTIONS(WR_REDUCTION_ID) WR_REDUCTION_COUNT } wr_reduction_id;
