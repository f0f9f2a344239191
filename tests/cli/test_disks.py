"""Actuator disks in whole runs."""

import numpy as np
from case_files import (
    FARM,
    WITH_DISKS,
    contents,
    random_restart,
    saved_step,
    saved_velocity,
    write_restart,
)


def test_the_flow_loses_the_momentum_of_the_thrust(windrow, make_case):
    free = {"lbc_mom": 0, "use_mean_p_force": False}
    case = make_case(FLOW_COND=free, TURBINES={**FARM, "T_avg_dim": 0}, WINDROW={"with": "disks"})
    start = np.zeros_like(random_restart())
    start[0] = 15
    write_restart(case, start)
    windrow("run", case, "--steps", 1)
    thrust = 4 * 0.5 * 1.33 * 15**2 * np.pi * 0.2**2
    # Adams-Bashforth with an empty history, over a domain of volume 6.
    lost = 15 - saved_velocity(case)[0].mean()
    np.testing.assert_allclose(lost, 1.5 * 4e-4 * thrust / 6, rtol=1e-11)


def test_tilted_disks_at_the_ground_leave_no_divergence(windrow, make_case):
    low = {**FARM, "height_all": 60.0, "theta2_all": 30.0, "use_rotation": True, "T_avg_dim": 0}
    case = make_case(TURBINES=low, WINDROW={"with": "disks"})
    assert windrow.report("run", case)["divergence"] < 1e-12


def test_nyquist_modes_such_as_disks_leave_do_not_reach_the_next_step(windrow, make_case):
    plain, striped = make_case(**WITH_DISKS), make_case(**WITH_DISKS)
    start = random_restart()
    write_restart(plain, start)
    start[0, ..., ::2] += 1
    start[0, ..., 1::2] -= 1
    write_restart(striped, start)
    for case in plain, striped:
        windrow("run", case, "--steps", 1)
    for a, b in zip(saved_velocity(plain), saved_velocity(striped), strict=True):
        np.testing.assert_allclose(a, b, rtol=0, atol=1e-12)


def test_disks_join_a_run_but_keep_their_number(windrow, make_case):
    case = make_case(TURBINES=FARM)
    windrow("run", case, "--steps", 2)
    assert "has no disks" in windrow("run", case, "--steps", 2, "--with", "disks").stderr
    assert (contents(case / "checkpoint.h5")["disks/energy"] > 0).all()
    refusal = windrow("run", case, "--with", "disks", "--set", "TURBINES.num_x=3", status=2)
    assert "num_x times num_y is 6" in refusal.stderr
    assert saved_step(case) == 4
