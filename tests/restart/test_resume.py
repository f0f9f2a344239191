"""Every model and module goes on from a checkpoint as if the run had never stopped."""

import shutil
import signal
import subprocess
from time import monotonic, sleep

import numpy as np
import pytest
from case_files import (
    CFL_STEP,
    assert_same_contents,
    contents,
    saved_step,
    saved_velocity,
)
from model_cases import (
    MODULES,
    build,
    lines_and_disks,
    with_precursor,
)
from output_cases import due
from restarts import ENDLESS, OFTEN, assert_same_results, flip_a_bit, running

AVERAGED = OFTEN | due("tavg", 2, 3)
each_kind_of_step = pytest.mark.parametrize(
    "time",
    [{}, pytest.param(CFL_STEP, marks=pytest.mark.variation), {"dt": None}],
    ids=["fixed", "cfl", "frame"],
)


def assert_resumes_exactly(windrow, whole, *words, legs=(7, 13)):
    broken = shutil.copytree(whole, whole.with_name("broken"))
    for case, steps in (whole, sum(legs)), *((broken, leg) for leg in legs):
        windrow("run", case, "--steps", steps, "--lesgo-files", *words)
    assert_same_results(whole, broken)


@each_kind_of_step
@pytest.mark.parametrize("module", MODULES)
def test_20_steps_equal_7_and_13_bit_for_bit(windrow, make_case, module, time):
    assert_resumes_exactly(windrow, build(make_case, MODULES[module], TIME=time, OUTPUT=AVERAGED))


@each_kind_of_step
@pytest.mark.parametrize("make", [lines_and_disks, with_precursor])
def test_they_do_with_lines_and_with_a_precursor(windrow, make_case, make, time):
    assert_resumes_exactly(windrow, make(make_case, TIME=time, OUTPUT=AVERAGED))


def test_they_do_before_and_after_a_step_stops_storing_the_pressure(windrow, make_case):
    assert_resumes_exactly(windrow, make_case(OUTPUT=AVERAGED), legs=(20, 22, 3))


def test_two_identical_runs_give_identical_bits(windrow, make_case, monkeypatch):
    """The grid is large enough for threads, and for a timed choice of transforms to vary."""
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    cases = [build(make_case, MODULES["disks"], DOMAIN={"Nx": 96, "Ny": 60}) for _ in "ab"]
    for case in cases:
        windrow("run", case, "--steps", 6, "--set", "TIME.dt=1e-4")
    assert_same_results(*cases)


@pytest.mark.parametrize("host_first", [True, False], ids=["from-host", "to-host"])
def test_a_checkpoint_moves_between_backends(windrow, make_case, host_first):
    """Without a GPU, the other backend is the one that checks the host's memory."""
    host = "--backend", "host", "--transforms", "library"
    other = ("--backend", "checking") if windrow.backend == "host" else ()
    whole, moved = (with_precursor(make_case) for _ in "ab")
    windrow("run", whole, *host)
    windrow("run", moved, "--steps", 4, *(host if host_first else other))
    windrow("run", moved, *(other if host_first else host))
    for got, want in zip(saved_velocity(moved), saved_velocity(whole), strict=True):
        np.testing.assert_allclose(got, want, rtol=0, atol=1e-10)


def lose_to_a_kill(folder):
    (folder / "checkpoint.h5").rename(folder / "checkpoint.h5.part")
    (folder / "checkpoint.previous.h5").rename(folder / "checkpoint.h5")


def integral_wall(make_case, **blocks):
    return build(make_case, MODULES["integral-wall"], **blocks)


@pytest.mark.parametrize(
    ("make", "series"),
    [(lines_and_disks, "turbineOutput/T1/alpha"), (integral_wall, "iwm_track.dat")],
)
def test_a_checkpoint_before_a_step_keeps_no_row_of_a_killed_run(windrow, make_case, make, series):
    """These series have no time column, so the checkpoint says where to cut them."""
    whole, killed = (make(make_case, OUTPUT=OFTEN) for _ in "ab")
    windrow("run", whole, "--steps", 20, "--lesgo-files")
    windrow("run", killed, "--steps", 7, "--lesgo-files")
    assert (killed / series).stat().st_size < (whole / series).stat().st_size
    shutil.copy(whole / series, killed / series)
    for steps in 0, 13:
        windrow("run", killed, "--steps", steps, "--lesgo-files")
    assert_same_results(whole, killed)


@pytest.mark.parametrize(
    ("loser", "lose"),
    [
        (".", lose_to_a_kill),
        (".", lambda folder: flip_a_bit(folder / "checkpoint.h5")),
        ("precursor", lambda folder: flip_a_bit(folder / "checkpoint.h5")),
    ],
    ids=["kill", "damage", "damage-in-precursor"],
)
def test_two_domains_go_back_together(windrow, make_case, loser, lose):
    whole, broken = (with_precursor(make_case) for _ in "ab")
    windrow("run", whole)
    windrow("run", broken, "--steps", 4)
    windrow("run", broken, "--steps", 3)
    lose(broken / loser)
    assert "is ahead of the other domain" in windrow("run", broken).stderr
    other = broken / ("precursor" if loser == "." else ".")
    assert saved_step(other, "checkpoint.1.h5") == 7
    for kept in broken.rglob("checkpoint.1.h5"):
        kept.unlink()
    assert_same_results(whole, broken)


def test_two_domains_begin_anew_after_a_kill_within_their_first_pair(windrow, make_case):
    whole, broken = (with_precursor(make_case) for _ in "ab")
    windrow("run", whole)
    windrow("run", broken, "--steps", 4)
    (broken / "checkpoint.h5").rename(broken / "checkpoint.h5.part")
    windrow("run", broken)
    assert saved_step(broken / "precursor", "checkpoint.1.h5") == 4
    assert_same_contents(whole / "checkpoint.h5", broken / "checkpoint.h5")


def test_a_precursor_that_ran_ahead_alone_is_not_taken_back(windrow, make_case):
    case = with_precursor(make_case)
    windrow("run", case, "--steps", 4)
    windrow("run", case / "precursor", "--steps", 3)
    assert "as many steps left" in windrow("run", case, status=2).stderr


def kill_at_seeded_moments(windrow, case, count):
    """Most moments are in the time loop, which is mostly writing; every fifth is in the start."""
    began = monotonic()
    with running(windrow, case):
        start = monotonic() - began
    for n, share in enumerate(np.random.default_rng(2).random(count - 1)):
        if n % 5:
            with running(windrow, case) as process:
                for _ in range(n % 3):
                    assert process.stdout.readline().startswith("step ")
                sleep(share * start / 2)
            continue
        with subprocess.Popen(windrow.command("run", case), stdout=subprocess.DEVNULL) as process:
            sleep(start * share)
            process.kill()
        assert process.returncode == -signal.SIGKILL


@pytest.mark.parametrize("make", [lines_and_disks, with_precursor])
def test_a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one(windrow, make_case, make):
    """Fifty kills in all. A wrong resumption after any of them would show at the end."""
    often = {"wbase": 2, "nenergy": 3, "checkpoint_data": True, "checkpoint_nskip": 3}
    often |= due("tavg", 1, 2) | due("domain", 1, 9) | due("xplane", 1, 2) | due("point", 1, 1)
    often |= {"xplane_loc": 0.1, "point_loc": [0.1, 0.2, 0.1]}
    whole, killed = (make(make_case, TIME=ENDLESS, OUTPUT=often) for _ in "ab")
    windrow("run", killed, "--steps", 1)
    kill_at_seeded_moments(windrow, killed, 25)
    last = windrow.report("run", killed, "--steps", 8)["last_step"]
    assert last > 20
    windrow("run", whole, "--steps", last, "--set", "OUTPUT.checkpoint_data=false")
    for passed_over in killed.rglob("checkpoint.[0-9]*.h5"):
        passed_over.unlink()
    assert_same_results(whole, killed)


@pytest.mark.parametrize(
    ("module", "file", "named"),
    [
        ("wind-table", "coriolis.dat", "coriolis.dat"),
        ("ground-table", "lbc_scal.dat", "lbc_scal.dat"),
        ("box", "box.dat", "the box of turbulence"),
    ],
)
def test_an_edited_file_is_named_and_the_averages_begin_anew(
    windrow, make_case, module, file, named
):
    case = build(make_case, MODULES[module], OUTPUT=AVERAGED)
    text = (case / file).read_text()
    windrow("run", case, "--steps", 4)
    (case / file).write_text(f"# the same numbers\n{text}")
    assert "has changed" not in windrow("run", case, "--steps", 4).stderr
    (case / file).write_text(text.replace("8", "9"))
    assert f"{named} has changed since" in windrow("run", case, "--steps", 8).stderr
    assert contents(case / "output/means.nc")["first_step"] > 8
