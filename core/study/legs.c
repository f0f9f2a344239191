/* How long the legs of a spin-up last, their roughness, and when the inflow is steady. */
#include "study/spin_up.h"

#include "base/bounds.h"

/* The first leg lets the turbulence develop, and its measures count for nothing. */
enum { FEWEST_LEGS = 3, LIKELY_LEGS = 4, EVIDENCE = 3 };

/* Each is about twice the scatter from leg to leg. */
#define INTENSITY_TOLERANCE 0.04
#define SHEAR_TOLERANCE 0.015
/* The turbulence lags behind the ground, so the roughness moves by at most the first factor a leg.
 * The last leg follows a smaller move, and has itself measured nearly the right intensity. */
#define LARGEST_MOVE 8.0
#define LARGEST_LAST_MOVE 2.5
#define LAST_LEG_TOLERANCE 0.07

static double duration_of(const wr_spin_up *spin_up, wr_spin_up_goal goal, int leg)
{
    const wr_air *air = goal.air;
    const double turnover = wr_turnover_time(air, goal.layer);
    if (goal.duration > 0)
        return goal.duration * (leg == 0 ? 2 : 1) / (LIKELY_LEGS + 1);
    if (leg > 0)
        return turnover / 2;
    if (spin_up->developed)
        return 2 * turnover;
    /* The wind turns with height over a part of the inertial period. Convection mixes it sooner,
     * and would meanwhile wear the inversion away. */
    const bool turns_slowly = wr_is_stratified(air) && air->kind != WR_CONVECTIVE;
    return turns_slowly ? wr_clamp(1.5 / fabs(air->coriolis), 3 * turnover, 10 * turnover)
                        : 3 * turnover;
}

/* The intensity to expect in a leg: the mean over the grounds of late. A new one takes about as
 * long to be felt at a height as eddies six times as high take to turn over. */
static double expected_intensity(const wr_spin_up *spin_up, const wr_air *air, int leg)
{
    const double memory = wr_turnover_time(air, 6 * air->height);
    double sum = 0, left = memory;
    for (int n = leg; n > 0; n--) {
        const double felt = fmin(left, spin_up->legs[n].duration);
        sum += felt * wr_intensity_over(air, spin_up->legs[n].roughness);
        left -= felt;
    }
    return (sum + left * wr_intensity_over(air, spin_up->legs[0].roughness)) / memory;
}

/* The measured intensity over the expected one, which depends little on the roughness. */
static double excess_intensity(const wr_spin_up *spin_up, const wr_air *air)
{
    const int first = wr_max_int(1, spin_up->count - EVIDENCE);
    double sum = 0;
    for (int leg = first; leg < spin_up->count; leg++)
        sum += spin_up->legs[leg].intensity / expected_intensity(spin_up, air, leg);
    return sum / (spin_up->count - first);
}

double wr_reached_intensity(const wr_spin_up *spin_up, const wr_air *air)
{
    return excess_intensity(spin_up, air) *
           wr_intensity_over(air, spin_up->legs[spin_up->count - 1].roughness);
}

/* Legs much shorter than a turnover would show the start, and not the ground. */
static double next_roughness(const wr_spin_up *spin_up, wr_spin_up_goal goal)
{
    const wr_air *air = goal.air;
    if (spin_up->count < 2 || air->intensity == 0 ||
        spin_up->legs[1].duration < wr_turnover_time(air, goal.layer) / 3)
        return spin_up->first_roughness;
    const double last = spin_up->legs[spin_up->count - 1].roughness;
    if (fabs(wr_reached_intensity(spin_up, air) / air->intensity - 1) <= INTENSITY_TOLERANCE)
        return last;
    const double roughness = wr_roughness_for(air, air->intensity / excess_intensity(spin_up, air));
    return fabs(roughness / last - 1) < 0.01
               ? last /* it is at a bound */
               : wr_clamp(roughness, last / LARGEST_MOVE, last * LARGEST_MOVE);
}

wr_leg wr_next_leg(const wr_spin_up *spin_up, wr_spin_up_goal goal)
{
    return (wr_leg){.duration = duration_of(spin_up, goal, spin_up->count),
                    .roughness = next_roughness(spin_up, goal)};
}

static bool is_steady(const wr_spin_up *spin_up, wr_spin_up_goal goal)
{
    const wr_leg *last = &spin_up->legs[spin_up->count - 1];
    const double asked = goal.air->intensity;
    return spin_up->count >= FEWEST_LEGS && next_roughness(spin_up, goal) == last->roughness &&
           fabs(log(last->roughness / last[-1].roughness)) <= log(LARGEST_LAST_MOVE) &&
           (asked == 0 || fabs(last->intensity / asked - 1) <= LAST_LEG_TOLERANCE) &&
           fabs(last->upper_speed - last[-1].upper_speed) <= SHEAR_TOLERANCE * goal.air->speed;
}

void wr_add_leg(wr_spin_up *spin_up, wr_spin_up_goal goal, wr_leg leg)
{
    spin_up->legs[spin_up->count++] = leg;
    spin_up->finished = goal.duration > 0
                            ? spin_up->count == LIKELY_LEGS
                            : spin_up->count == WR_MOST_LEGS || is_steady(spin_up, goal);
}

double wr_spin_up_age(const wr_spin_up *spin_up)
{
    double age = spin_up->age;
    for (int n = 0; n < spin_up->count; n++)
        age += spin_up->legs[n].duration;
    return age;
}

double wr_spin_up_left(const wr_spin_up *spin_up, wr_spin_up_goal goal)
{
    double left = 0;
    const int legs = spin_up->finished ? 0 : wr_max_int(LIKELY_LEGS, spin_up->count + 1);
    for (int n = spin_up->count; n < legs; n++)
        left += duration_of(spin_up, goal, n);
    return left;
}
