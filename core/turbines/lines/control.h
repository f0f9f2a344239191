/* A rotor's torque, pitch and yaw controllers, and its motion. */
#pragma once

#include "turbines/lines/rotor.h"

/* Takes the rotor through a step of `dt` that ends at `time`, both in s, on its latest loads. */
void wr_rotor_advance(wr_rotor *rotor, double time, double dt);
