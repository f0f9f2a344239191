"""Checkpoints, and runs that are stopped, killed or blow up."""

import re
import resource
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from time import sleep

import h5py
import numpy as np
import pytest
from case_files import (
    CFL_STEP,
    LAGRANGIAN,
    WITH_DISKS,
    assert_same_contents,
    contents,
    saved_step,
    saved_velocity,
    snapshot,
)

VERSION_1 = Path(__file__).parent / "data" / "checkpoint-v1"
OFTEN = {"wbase": 4, "nenergy": 3}
ANY_GRID = "--transforms", "library"
ENDLESS = {"nsteps": 10**9, "dt": 1e-6}


def assert_same_results(first, second):
    def results(case):
        files = (path for path in case.rglob("*") if path.is_file())
        return {p.relative_to(case) for p in files if p.name != "checkpoint.previous.h5"}

    assert results(first) == results(second)
    for name in results(first):
        if name.suffix in (".h5", ".nc"):
            assert_same_contents(first / name, second / name)
        else:
            assert (first / name).read_bytes() == (second / name).read_bytes(), name


@contextmanager
def running(windrow, case):
    """A run that has printed its first line of progress."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(windrow.command("run", case), **pipes) as process:
        try:
            assert any(line.startswith("step ") for line in process.stdout)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("time", [{}, CFL_STEP], ids=["fixed", "cfl"])
@pytest.mark.parametrize(
    "changes",
    [
        {"MODEL": {"sgs": False, "molec": True, "nu_molec": 1.0}},
        *({"MODEL": {**LAGRANGIAN, "sgs_model": model}} for model in range(1, 6)),
        {"MODEL": {**LAGRANGIAN, "dyn_init": 9}},
        {"MODEL": LAGRANGIAN, **WITH_DISKS},
        {"MODEL": LAGRANGIAN, "WINDROW": {"precision": "single", "fused_axis": "y"}},
    ],
    ids=["dns", "1", "2", "3", "4", "5", "cold", "disks", "single"],
)
def test_20_steps_equal_7_and_13_bit_for_bit(windrow, make_case, changes, time):
    whole, broken = (make_case(TIME=time, OUTPUT=OFTEN, **changes) for _ in "ab")
    for case, steps in (whole, 20), (broken, 7), (broken, 13):
        windrow("run", case, "--steps", steps, "--lesgo-files")
    assert_same_results(whole, broken)


@pytest.mark.parametrize(
    ("words", "tolerance"),
    [
        (["--set", "WINDROW.fused_axis=y", "--set", "WINDROW.slab_depth=3"], 1e-10),
        (["--backend", "host", "--transforms", "library"], 1e-10),
        (["--precision", "single"], 1e-3),
    ],
    ids=["layout", "backend", "precision"],
)
def test_a_checkpoint_moves(windrow, make_case, words, tolerance):
    whole, moved = (make_case(MODEL=LAGRANGIAN) for _ in "ab")
    windrow("run", whole)
    windrow("run", moved, "--steps", 4, *words)
    windrow("run", moved)
    for got, want in zip(saved_velocity(moved), saved_velocity(whole), strict=True):
        np.testing.assert_allclose(got, want, rtol=0, atol=tolerance)


def test_a_checkpoint_of_format_version_1_opens(windrow, tmp_path):
    case = shutil.copytree(VERSION_1, tmp_path / "case")
    old = contents(case / "checkpoint.h5")
    assert old["format_version"] == 1
    assert windrow("run", case, "--steps", 0, *ANY_GRID).stderr == ""
    new = contents(case / "checkpoint.h5")
    for name in old.keys() - {"windrow_version"}:
        np.testing.assert_array_equal(new[name], old[name], err_msg=name)
    assert windrow.report("run", case, "--steps", 3, *ANY_GRID)["divergence"] < 1e-12


def test_a_later_format_is_refused_and_not_passed_over(windrow, make_case):
    case = make_case(OUTPUT={"checkpoint_data": True, "checkpoint_nskip": 5})
    windrow("run", case)
    with h5py.File(case / "checkpoint.h5", "r+") as file:
        file["format_version"][()] = 99
    assert "format version 99" in windrow("run", case, "--steps", 1, status=2).stderr


def flip_a_bit(path):
    with h5py.File(path, "r") as file:
        place = file["flow/v"].id.get_chunk_info(3).byte_offset + 100
    data = bytearray(path.read_bytes())
    data[place] ^= 1
    path.write_bytes(data)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-1000])


@pytest.mark.parametrize("damage", [flip_a_bit, cut_short, Path.unlink])
def test_the_checkpoint_before_stands_in_for_a_damaged_one(windrow, make_case, damage):
    whole, broken = (make_case(OUTPUT=OFTEN, **WITH_DISKS) for _ in "ab")
    windrow("run", whole, "--steps", 20)
    windrow("run", broken, "--steps", 7)
    windrow("run", broken, "--steps", 6)
    damage(broken / "checkpoint.h5")
    assert windrow("run", broken, "--steps", 13).stderr.count("checkpoint.previous.h5") == 1
    assert_same_results(whole, broken)
    assert saved_step(broken, "checkpoint.previous.h5") == 7


def test_damage_anywhere_is_seen_or_harmless(windrow, make_case, monkeypatch):
    # HDF5 1.10 itself leaks an object header whose checksum fails.
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    case = make_case(DOMAIN={"Nx": 4, "Ny": 4, "Nz": 2})
    windrow("run", case, *ANY_GRID)
    path = case / "checkpoint.h5"
    sound, want = path.read_bytes(), contents(path)
    for place in np.random.default_rng(5).integers(len(sound), size=25):
        (case / "checkpoint.previous.h5").unlink(missing_ok=True)
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 0x10]) + sound[place + 1 :])
        done = windrow("run", case, "--steps", 0, "--backend", "host", *ANY_GRID, status=None)
        if done.returncode:
            assert (done.returncode, "damaged" in done.stderr) == (2, True), place
        else:
            np.testing.assert_equal(contents(path), want)


def test_text_series_are_cut_back_to_the_restart(windrow, make_case):
    whole, broken = (make_case(OUTPUT=OFTEN, **WITH_DISKS) for _ in "ab")
    windrow("run", whole, "--steps", 20, "--lesgo-files")
    windrow("run", broken, "--steps", 7, "--lesgo-files")
    kept = {path: path.read_bytes() for path in broken.iterdir() if path.is_file()}
    windrow("run", broken, "--steps", 9, "--lesgo-files")
    for path, content in kept.items():
        path.write_bytes(content)
    with open(broken / "output" / "check_ke.dat", "a") as series:
        series.write(" 0.0")
    windrow("run", broken, "--steps", 13, "--lesgo-files")
    assert_same_results(whole, broken)


def test_a_fresh_start_keeps_the_old_series(windrow, make_case):
    case = make_case()
    windrow("run", case)
    old = (case / "output" / "series.nc").read_bytes()
    (case / "checkpoint.h5").unlink()
    assert "series.1.nc" in windrow("run", case, "--steps", 2).stderr
    assert (case / "output" / "series.1.nc").read_bytes() == old
    assert list(contents(case / "output" / "series.nc")["step"]) == [2]


def test_changed_settings_take_effect(windrow, make_case):
    case = make_case(TURBINES=WITH_DISKS["TURBINES"], MODEL={"cs_count": 2, "dyn_init": 2})

    def go_on(*words):
        done = windrow("run", case, "--steps", 4, *words)
        return done.stderr, contents(case / "checkpoint.h5")

    go_on()
    assert go_on("--set", "TIME.dt=1e-4")[1]["clock/dt"] == 1e-4
    saved = go_on("--set", "TIME.use_cfl_dt=true", "--set", "TIME.cfl=0.08")[1]
    assert saved["clock/cfl"] == 0.08
    assert saved["clock/dt"] > 4e-4
    notices, saved = go_on("--set", "MODEL.sgs_model=5")
    assert "subgrid model was 1" in notices
    assert saved["subgrid/f_nn"].any()
    assert "subgrid/f_nn" not in go_on("--with", "disks")[1]
    assert (contents(case / "output" / "turbines.nc")["power"] > 0).all()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_a_signal_gives_a_checkpoint(windrow, make_case, number):
    whole, stopped = (make_case(TIME=ENDLESS, OUTPUT=OFTEN) for _ in "ab")
    with running(windrow, stopped) as process:
        process.send_signal(number)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 5
    assert f"stopped after step {saved_step(stopped)}," in errors
    windrow("run", whole, "--steps", saved_step(stopped))
    assert_same_results(whole, stopped)


def test_runtime_gives_a_checkpoint(windrow, make_case):
    case = make_case(TIME={**ENDLESS, "runtime": 1})
    report = windrow.report("run", case, status=5)
    assert (report["status"], report["steps"]) == (5, saved_step(case))


def test_a_second_run_is_refused_until_the_first_is_killed(windrow, make_case):
    case = make_case(TIME=ENDLESS, OUTPUT={"wbase": 1})
    with running(windrow, case):
        assert "another run" in windrow("run", case, "--steps", 1, status=2).stderr
        windrow("run", case, "--steps", 1, "--no-output")
    windrow("run", case, "--steps", 1)


def test_a_killed_run_resumes_to_the_unbroken_result(windrow, make_case):
    often = {"wbase": 5, "checkpoint_data": True, "checkpoint_nskip": 3}
    whole, killed = (make_case(TIME=ENDLESS, OUTPUT=often, MODEL=LAGRANGIAN) for _ in "ab")
    for delay in np.random.default_rng(2).uniform(0, 0.03, 6):
        with running(windrow, killed):
            sleep(delay)
    last = windrow.report("run", killed, "--steps", 2)["last_step"]
    windrow("run", whole, "--steps", last, "--set", "OUTPUT.checkpoint_data=false")
    assert_same_contents(whole / "checkpoint.h5", killed / "checkpoint.h5")


def test_a_run_outlives_the_removal_of_its_output(windrow, make_case, tmp_path):
    case = make_case(TIME=ENDLESS, OUTPUT={"wbase": 500, "nenergy": 500})
    with running(windrow, case) as process:
        (case / "output").rename(tmp_path / "moved")
        process.terminate()
        process.communicate(timeout=60)
    assert process.returncode == 5
    assert (case / "output" / "profiles.nc").exists()


def test_a_full_disk_leaves_the_old_checkpoint_whole(windrow, make_case):
    case = make_case(WINDROW={"profiles": False}, MODEL=LAGRANGIAN)
    windrow("run", case)
    old = (case / "checkpoint.h5").read_bytes()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(old) * 3 // 4,) * 2)

    done = windrow("run", case, "--steps", 2, status=4, preexec_fn=limit_files)
    assert re.search(r"cannot write \S+checkpoint.h5\S*: File too large", done.stderr)
    assert (case / "checkpoint.h5").read_bytes() == old
    assert {path.name for path in case.iterdir()} == {"lesgo.conf", "checkpoint.h5", "output"}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["TIME.dt=0.5"], "TIME dt = 0.5"),
        (["MODEL.molec=true", "MODEL.nu_molec=1e4"], "viscosity"),
        (["TIME.use_cfl_dt=true", "TIME.cfl=5"], "TIME cfl = 5"),
    ],
    ids=["dt", "viscosity", "cfl"],
)
def test_a_blow_up_is_reported_and_never_saved(windrow, make_case, settings, cause):
    case = make_case()
    windrow("run", case, "--lesgo-files")
    before = {p: content for p, content in snapshot(case).items() if p.parent == case}
    words = [word for setting in settings for word in ("--set", setting)]
    done = windrow("run", case, "--steps", 5000, "--lesgo-files", *words, status=3)
    assert cause in done.stderr
    assert before.items() <= snapshot(case).items()


def test_a_blow_up_is_seen_within_ten_steps(windrow, make_case):
    def last_step(case):
        return int(re.search(r"by step (\d+)", windrow("run", case, status=3).stderr)[1])

    time = {"dt": 0.5, "nsteps": 1000}
    watched = make_case(TIME=time, OUTPUT={"checkpoint_data": True, "checkpoint_nskip": 1})
    first = last_step(watched)
    assert first <= last_step(make_case(TIME=time, WINDROW={"profiles": False})) <= first + 10
    assert saved_step(watched) == first - 1
    saved = contents(watched / "checkpoint.h5")
    assert all(np.isfinite(saved[name]).all() for name in saved if name.startswith("flow/"))
