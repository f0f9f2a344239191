"""Whole studies: their results, their phases, and the inflow that they share."""

import os
import re
import shutil
import subprocess
import time

import numpy as np
import pytest
from case_files import assert_same_contents, contents, snapshot
from study_cases import CURVE, ROW, turned, write_study

UNIFORM = {"roughness": None, "turbulence_intensity": 0}


def powers(report):
    return [turbine["average_power"] for turbine in report["turbines"]]


def inflow_of(case):
    return contents(case / "precursor" / "checkpoint.h5")["flow/u"]


@pytest.mark.parametrize("speed", [6, 24])
@pytest.mark.long
def test_a_lone_turbine_in_a_uniform_wind_makes_its_curves_power(windrow, tmp_path, speed):
    study = {"cells_per_diameter": 4, "margins": None, "average_for": 20}
    case = write_study(tmp_path / "a", ROW[:1], WIND={**UNIFORM, "speed": speed}, STUDY=study)
    report = windrow.report("run", case)
    assert powers(report) == pytest.approx([CURVE.get(speed, 2e6)], rel=0.03)
    assert report["farm_efficiency"] == pytest.approx(1, abs=0.03)
    assert report["inflow"]["speed"] == pytest.approx(speed, rel=1e-3)
    assert not (case / "precursor").exists()


def test_the_results_add_up_and_share_one_window(windrow, tmp_path):
    case = write_study(tmp_path / "a", WIND={"direction": 268})
    report = windrow.report("run", case)
    a, b, c = powers(report)
    assert b < 0.8 * min(a, c)
    assert [(row["name"], row["turbines"]) for row in report["rows"]] == [("1", 2), ("2", 1)]
    assert report["rows"][0]["average_power"] == pytest.approx((a + c) / 2)
    lone = sum(turbine["lone_power"] for turbine in report["turbines"])
    assert lone == pytest.approx(3 * CURVE[8], rel=0.15)
    assert report["farm_efficiency"] == pytest.approx((a + b + c) / lone)
    assert 0 < report["farm_efficiency_error"] < 0.1
    assert report["real_time_factor"] > 0
    assert report["inflow"]["speed"] == pytest.approx(8, rel=0.02)
    assert report["inflow"]["direction"] == pytest.approx(268, abs=1)
    window = report["average_window"]
    for name in ("output/means.nc", "output/profiles.nc", "precursor/output/profiles.nc"):
        averaged = contents(case / name)
        assert averaged["first_step"] == pytest.approx(window["first_step"], abs=1)
        assert averaged["duration"] == pytest.approx(window["end"] - window["start"], abs=3)
    recorded = contents(case / "output" / "study.nc")
    assert recorded["farm_efficiency"] == report["farm_efficiency"]
    assert b"box" in recorded["choices"]
    assert windrow.report("run", case)["farm_efficiency"] == report["farm_efficiency"]


@pytest.mark.long
def test_turning_the_layout_with_the_wind_changes_no_power(windrow, tmp_path):
    straight = windrow.report("run", write_study(tmp_path / "a"))
    case = write_study(tmp_path / "b", turned(ROW, 77.3), WIND={"direction": 347.3})
    assert powers(windrow.report("run", case)) == powers(straight)


def test_groups_stand_for_rows(windrow, tmp_path):
    places = [(*place, group) for place, group in zip(ROW, ("west", "east", "west"), strict=True)]
    case = write_study(tmp_path / "a", places, "name,x,y,group", WIND=UNIFORM)
    rows = windrow.report("run", case)["rows"]
    assert [(row["name"], row["turbines"]) for row in rows] == [("west", 2), ("east", 1)]


@pytest.mark.parametrize(
    "wind",
    [
        {},
        pytest.param(
            {"surface_cooling": 0.25, "inversion_height": 150}, marks=pytest.mark.variation
        ),
    ],
)
def test_a_run_in_parts_has_the_bits_of_an_unbroken_one(windrow, tmp_path, wind):
    whole, parts = (write_study(tmp_path / name, WIND=wind) for name in "ab")
    windrow("run", whole)
    phases = [windrow.report("run", parts, "--steps", 19)["phase"]]
    while phases[-1] != "averaging":
        phases.append(windrow.report("run", parts, "--steps", 19)["phase"])
    windrow("run", parts)
    assert set(phases) == {"spin-up", "crossing", "averaging"}
    for name in ("checkpoint.h5", "precursor/checkpoint.h5", "output/study.nc"):
        assert_same_contents(whole / name, parts / name)


def test_the_window_of_a_study_that_ends_by_its_steps_is_not_negative(windrow, tmp_path):
    case = write_study(tmp_path / "a", WIND=UNIFORM, TIME={"nsteps": 400})
    shown = windrow("run", case, "--set", "OUTPUT.wbase=50").stdout
    windows = re.findall(r"averaging +(\S+) of (\S+) s", shown)
    assert windows
    assert all(0 <= float(done) <= float(whole) for done, whole in windows)


@pytest.mark.long
def test_kills_in_every_phase_change_no_bit(windrow, tmp_path):
    often = {"checkpoint_seconds": 10}
    whole, killed = (write_study(tmp_path / name, WINDROW=often) for name in "ab")
    windrow("run", whole)
    for sign in ("spin-up/1/checkpoint.h5", "spin-up/3", "precursor", "checkpoint.previous.h5"):
        with subprocess.Popen(windrow.command("run", killed), stdout=subprocess.DEVNULL) as run:
            while not (killed / sign).exists() and run.poll() is None:
                time.sleep(0.001)
            run.kill()
    windrow("run", killed)
    assert_same_contents(whole / "checkpoint.h5", killed / "checkpoint.h5")


@pytest.mark.long
def test_runs_from_one_start_meet_one_inflow_and_only_read_it(windrow, tmp_path):
    base = write_study(tmp_path / "base")
    windrow("run", base)
    before = snapshot(base)
    yawed = [(*place, 25) for place in ROW]
    steered = write_study(tmp_path / "a", yawed, "name,x,y,yaw", STUDY={"start_from": "../base"})
    windrow("run", steered)
    np.testing.assert_array_equal(inflow_of(steered), inflow_of(base))

    start = {"start_from": base / "checkpoint.h5"}
    faster = write_study(tmp_path / "b", WIND={"speed": 11, "direction": 10}, STUDY=start)
    assert windrow.report("run", faster)["inflow"]["speed"] == pytest.approx(11, rel=0.02)
    assert not (steered / "spin-up").exists()
    assert not (faster / "spin-up").exists()

    other = write_study(tmp_path / "c", STUDY={**start, "seed": 2})
    windrow("run", other)
    assert not np.array_equal(inflow_of(other), inflow_of(base))
    rougher = write_study(tmp_path / "d", WIND={"roughness": 0.1}, STUDY=start)
    assert "spins up its own" in windrow("check", rougher).stderr
    assert snapshot(base) == before


@pytest.mark.long
def test_a_changed_study_begins_anew_and_a_longer_one_goes_on(windrow, tmp_path):
    case = write_study(tmp_path / "a")
    first = windrow.report("run", case)
    longer = windrow.report("run", case, "--set", "STUDY.average_for=50")
    assert longer["first_step"] == first["last_step"]
    assert longer["steps"] > 0
    for change in ({"direction": 200}, {"direction": 200, "roughness": 0.05}):
        changed = windrow.report("run", write_study(case, WIND=change))
        shutil.rmtree(tmp_path / "b", ignore_errors=True)
        assert powers(changed) == powers(
            windrow.report("run", write_study(tmp_path / "b", WIND=change))
        )
    assert (case / "checkpoint.2.h5").exists()
    assert (case / "spin-up.1").exists()


def test_without_output_nothing_is_left(windrow, tmp_path):
    case, scratch = write_study(tmp_path / "a"), tmp_path / "scratch"
    scratch.mkdir()
    before = snapshot(case)
    quiet = windrow.report("run", case, "--no-output", env={**os.environ, "TMPDIR": str(scratch)})
    assert snapshot(case) == before
    assert not any(scratch.iterdir())
    assert quiet["farm_efficiency"] == windrow.report("run", case)["farm_efficiency"]


@pytest.mark.long
def test_two_ranks_give_the_results_of_one(windrow, mpi, tmp_path):
    alone = windrow.report("run", write_study(tmp_path / "a"))
    shared = mpi.report(2, "run", write_study(tmp_path / "b"))
    assert powers(shared) == pytest.approx(powers(alone), rel=1e-6)
    assert shared["inflow"] == pytest.approx(alone["inflow"], rel=1e-6)


@pytest.mark.long
def test_the_spin_up_corrects_the_roughness_until_the_intensity_is_met(
    windrow, tmp_path, monkeypatch
):
    """Over 600 s, chance alone gives an unevenness of 1 to 2%, and over this window 0.6%."""
    monkeypatch.setenv("WINDROW_VECTOR_BITS", "256")  # the same realisation on any processor
    wind = {"roughness": None, "turbulence_intensity": 0.11}
    case = write_study(tmp_path / "a", WIND=wind, STUDY={"spin_up": None, "average_for": 3000})
    inflow = windrow.report("run", case)["inflow"]
    roughness = contents(case / "output" / "study.nc")["leg_roughness"]
    assert roughness[-1] != roughness[0]
    assert max(roughness) < 1  # about 0.7 m is right; the lag of the turbulence must not add to it
    assert inflow["turbulence_intensity"] == pytest.approx(0.11, rel=0.1)
    assert inflow["speed"] == pytest.approx(8, rel=0.02)
    assert inflow["unevenness"] < 0.02


@pytest.mark.parametrize(
    ("wind", "sign"),
    [({"surface_heat_flux": 0.1}, 1), ({"surface_cooling": 2, "latitude": -60}, -1)],
)
@pytest.mark.long
def test_the_ground_warms_or_cools_stratified_air(windrow, tmp_path, wind, sign):
    wind = {**wind, "speed": 12, "inversion_height": 200, "inversion_strength": 5}
    case = write_study(tmp_path / "a", WIND=wind, STUDY={"spin_up": 300})
    inflow = windrow.report("run", case)["inflow"]
    profiles = contents(case / "precursor" / "output" / "profiles.nc")
    assert np.sign(profiles["q_z"][0]) == sign
    assert np.interp(330, profiles["z"], profiles["theta"]) == pytest.approx(293, abs=0.3)
    assert inflow["speed"] == pytest.approx(12, rel=0.02)
    assert inflow["direction"] == pytest.approx(270, abs=1)


def test_the_efficiencys_error_takes_in_that_of_the_lone_power(windrow, tmp_path):
    """A rotor just behind the inlet meets its gusts, which then cancel in the ratio."""
    study = {"average_for": 500, "margins": "1, 1, 1, 2", "cells_per_diameter": 2}
    report = windrow.report("run", write_study(tmp_path / "a", ROW[:1], STUDY=study))
    of_power = report["farm_power_error"] / report["farm_power"]
    assert 0 < report["farm_efficiency_error"] / report["farm_efficiency"] < 0.5 * of_power


def test_without_the_farms_checkpoints_both_domains_begin_anew(windrow, tmp_path):
    case = write_study(tmp_path / "a", STUDY={"cells_per_diameter": 2})
    first = windrow.report("run", case)
    for path in case.glob("checkpoint*.h5"):
        path.unlink()
    again = windrow.report("run", case)
    assert (again["first_step"], powers(again)) == (0, powers(first))
