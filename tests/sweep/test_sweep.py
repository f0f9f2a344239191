"""`windrow sweep`, on a study of three turbines."""

import fcntl
import re
import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
import xarray as xr
from study_cases import write_study

PLAN = ["--directions", "260:270:10", "--yaw", "A=0,25"]


def results(case):
    return xr.load_dataset(case / "output/sweep.nc")


def sweep(windrow, case, *words, **options):
    return windrow("sweep", case, "--backend", windrow.backend, *words, **options)


def launch(windrow, case):
    command = windrow.command("sweep", case, "--backend", windrow.backend, *PLAN)
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.mark.long
def test_a_state_is_the_run_of_that_wind_and_gains_are_paired(windrow, tmp_path):
    case = write_study(tmp_path / "Bob's farm")
    printed = sweep(windrow, case, *PLAN, "--speeds", "8,10").stdout
    assert printed.count("the inflow spins up") == 1
    found = results(case)
    assert found.power.dims == ("direction", "speed", "yaw_A", "turbine")
    assert list(found.name.values) == ["A", "B", "C"]
    report = windrow.report("run", case, "--set", "WIND.direction=260", "--set", "WIND.speed=10")
    state = found.sel(direction=260, speed=10, yaw_A=0)
    for ours, theirs in {"power": "average_power", "power_error": "average_power_error"}.items():
        assert state[ours].values == pytest.approx([t[theirs] for t in report["turbines"]], 1e-9)
    assert state.farm_efficiency.item() == pytest.approx(report["farm_efficiency"], 1e-9)

    def blocks(folder):
        with h5py.File(folder / "output/turbines.nc") as file:
            return file["average_power"][-1].sum(), file["average_power_deviation"][-1].sum(1)

    (base, first), (power, second) = map(blocks, sorted(case.glob("sweep/260deg_10ms*")))
    if base != pytest.approx(state.farm_power.item()):
        (base, first), (power, second) = (power, second), (base, first)
    yawed = found.sel(direction=260, speed=10, yaw_A=25)
    assert (state.gain, state.gain_error) == (0, 0)
    assert yawed.gain.item() == pytest.approx(power / base - 1)
    paired = np.linalg.norm(second / power - first / base) * power / base
    assert yawed.gain_error.item() == pytest.approx(paired, rel=1e-4)
    drawn = subprocess.run([windrow.path.with_name("windrow-report"), case], capture_output=True)
    assert b"rows at 270 degrees" in drawn.stdout, drawn.stderr
    assert not list(case.glob("sweep/**/checkpoint*"))


@pytest.mark.long
def test_killed_stopped_or_shared_it_gives_the_same_numbers(windrow, tmp_path):
    keys = {"WINDROW": {"checkpoint_seconds": 50}}
    whole, broken, shared = (write_study(tmp_path / name, **keys) for name in "abc")
    sweep(windrow, whole, *PLAN)

    for number, done in [(signal.SIGKILL, 1), (signal.SIGTERM, 2)]:
        with launch(windrow, broken) as process:
            while process.poll() is None and not (
                len(list(broken.glob("sweep/*/result.h5"))) >= done
                and list(broken.glob("sweep/*/checkpoint.h5"))
            ):
                time.sleep(0.002)
            process.send_signal(number)
            assert process.wait() in (-signal.SIGKILL, 5), process.stdout.read()
    sweep(windrow, broken, *PLAN)
    xr.testing.assert_identical(results(broken), results(whole))

    with launch(windrow, shared) as one, launch(windrow, shared) as other:
        printed = one.communicate()[0] + other.communicate()[0]
        assert (one.returncode, other.returncode) == (0, 0), printed
    assert printed.count(" of 4: ") == 4
    xr.testing.assert_identical(results(shared), results(whole))


@pytest.mark.long
def test_states_are_run_once_until_the_case_changes(windrow, tmp_path):
    case = write_study(tmp_path / "farm", WIND={"roughness": None, "turbulence_intensity": 0})
    sweep(windrow, case, "--yaw", "A=10", "--yaw", "B=-5")
    first = results(case).power.values.ravel()
    (tmp_path / "states.csv").write_text("Trials\nyaw_B;Yaw A (deg)\n;\n-5;10\n10;-5\n2,5;\n")
    printed = sweep(windrow, case, "--states", tmp_path / "states.csv").stdout
    assert printed.count(" of 3: ") == 2
    found = results(case)
    assert found.power.dims == ("direction", "speed", "state", "turbine")
    assert (found.power.values[0, 0, 0] == first).all()
    np.testing.assert_equal(found.yaw_B.values, [-5, 10, 2.5])
    np.testing.assert_equal(found.yaw_A.values, [10, -5, np.nan])
    (case / "layout.csv").write_text((case / "layout.csv").read_text().replace("400", "410"))
    assert " of 1: " in sweep(windrow, case, "--yaw", "A=10", "--yaw", "B=-5").stdout
    assert (results(case).power.values.ravel() != first).any()


@pytest.mark.long
def test_a_state_that_fails_loses_no_other(windrow, tmp_path):
    case = write_study(tmp_path / "farm", WIND={"roughness": None, "turbulence_intensity": 0})
    (case / "sweep").mkdir()
    (case / "sweep/350deg_8ms").write_text("in the way")
    failed = sweep(windrow, case, "--directions", "350:10:10", status=None)
    assert failed.returncode in (2, 4)
    assert "the state 350 deg, 8 m/s failed: " in failed.stderr
    assert "1 of 3 states failed" in failed.stderr
    found = results(case).squeeze("speed")
    assert list(found.direction.values) == [350, 0, 10]
    assert list(found.done.values) == [0, 1, 1]
    assert list(np.isnan(found.power).all("turbine").values) == [True, False, False]
    (case / "sweep/350deg_8ms").unlink()
    assert sweep(windrow, case, "--directions", "350:10:10").stdout.count(" of 3: ") == 1


@pytest.mark.variation
def test_stratified_air_spins_up_for_each_speed(windrow, tmp_path):
    case = write_study(tmp_path / "farm", WIND={"inversion_height": 250})
    (tmp_path / "states.csv").write_text(
        "Winds,,\n,,\nspeed,direction,note\n9,270,a\n9,280,\n8,270,c\n"
    )
    printed = sweep(windrow, case, "--states", tmp_path / "states.csv").stdout
    assert "3 of 3 states are done" in printed
    assert len(list(case.rglob("legs.h5"))) == 2
    assert results(case).inflow_speed.values == pytest.approx([9, 9, 8], rel=0.05)


@pytest.mark.variation
def test_ranks_share_each_state(windrow, mpi, tmp_path):
    case = write_study(tmp_path / "farm", WIND={"roughness": None, "turbulence_intensity": 0})
    twin = shutil.copytree(case, tmp_path / "twin")
    sweep(windrow, case, "--yaw", "A=0,20")
    mpi(2, "sweep", twin, "--backend", windrow.backend, "--yaw", "A=0,20")
    assert results(twin).power.values == pytest.approx(results(case).power.values, rel=1e-8)


@pytest.mark.parametrize(
    ("words", "refusal"),
    [
        (["--directions", "0:360"], "FIRST:LAST:STEP"),
        (["--directions", "0:360:1e-12"], "at most 10000 states"),
        (["--speeds", "8,8"], "speed 8 is given twice"),
        (["--speeds", "-1"], "a speed cannot be -1"),
        (["--yaw", "T1=5"], "there is no turbine 'T1'; the first is named A"),
        (["--yaw", "5"], "needs a turbine"),
        (["--pitch", "A=5"], "has no pitch"),
        (["--states", "direction,jaw_A\n270,5\n"], "'jaw_A' is neither"),
        (["--states", "direction,speed\n270,8\n280,x\n"], "states.csv:3:"),
        (["--states", "direction (rad)\n1\n"], "rad"),
    ],
)
def test_a_bad_request_is_refused_before_any_run(windrow, tmp_path, words, refusal):
    case = write_study(tmp_path / "farm")
    if words[0] == "--states":
        (tmp_path / "states.csv").write_text(words[1])
        words = ["--states", tmp_path / "states.csv"]
    assert refusal in sweep(windrow, case, *words, status=2).stderr
    assert len(list(case.iterdir())) == 3


def test_a_case_that_is_no_study_is_refused(windrow, make_case):
    assert "is no study" in sweep(windrow, make_case(), status=2).stderr


@pytest.mark.long
def test_the_next_directions_kernels_are_compiled_while_a_state_runs(windrow, tmp_path, kernels):
    case = write_study(
        tmp_path / "farm",
        [("A", 0, 0), ("B", 1200, 0)],
        WIND={"roughness": None, "turbulence_intensity": 0},
        STUDY={"cells_per_diameter": 2, "margins": "1, 1, 1, 1"},
        MODEL={"sgs_model": 1},
        TIME={"nsteps": 1},
    )
    (case / "sweep").mkdir()
    with (case / "sweep/0deg_8ms.lock").open("w") as taken:
        fcntl.lockf(taken, fcntl.LOCK_EX)
        first = sweep(windrow, case, "--directions", "270,0").stdout
    after_the_first = kernels()
    second = sweep(windrow, case, "--directions", "270,0").stdout
    grids = re.findall(r"deg, 8 m/s, on (.*) cells", first + second)
    assert len(set(grids)) == len(grids) == 2
    assert kernels() == after_the_first
