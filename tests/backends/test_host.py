"""The host backend's own matters: threads, vector widths, odd sizes and the baseline."""

import os
import re

import pytest
from case_files import CFL_STEP, FARM, LAGRANGIAN, assert_same_contents
from restarts import HEAT

HOST = "--backend", "host"
FUSED = *HOST, "--transforms", "fused"


def environment(**changes):
    return {**os.environ, **{name: str(value) for name, value in changes.items()}}


def busy_case(make_case, nx, ny, nz, model=5):
    return make_case(
        DOMAIN={"Nx": nx, "Ny": ny, "Nz": nz},
        MODEL={**LAGRANGIAN, "sgs_model": model},
        TIME=CFL_STEP,
        TURBINES=FARM,
        SCALARS={**HEAT, "lbc_scal": 1, "flux_bot": 0.01},
        WINDROW={"with": "disks, scalars"},
    )


@pytest.mark.parametrize(
    ("route", "precision", "model"),
    [("fused", "double", 5), ("fused", "single", 2), ("library", "double", 2)],
)
def test_the_bits_do_not_depend_on_the_threads(windrow, make_case, route, precision, model):
    """The planes are large enough for five threads to take four or five levels each."""
    cases = {threads: busy_case(make_case, 48, 44, 22, model) for threads in (1, 2, 5)}
    for threads, case in cases.items():
        words = "--transforms", route, "--precision", precision, "--steps", 4
        report = windrow.report(
            "run", case, *HOST, *words, env=environment(OMP_NUM_THREADS=threads)
        )
        assert f"{threads} thread" in report["device"]
        assert_same_contents(case / "checkpoint.h5", cases[1] / "checkpoint.h5")


def test_the_bits_do_not_depend_on_rounds_or_crews(windrow, make_case):
    """Planes that spill from the cache go in rounds: on one thread, in one crew, and in two."""
    cases = {threads: busy_case(make_case, 240, 196, 33, model=1) for threads in (1, 3, 18)}
    for threads, case in cases.items():
        windrow("run", case, *FUSED, "--steps", 2, env=environment(OMP_NUM_THREADS=threads))
        assert_same_contents(case / "checkpoint.h5", cases[1] / "checkpoint.h5")


def test_the_bits_do_not_depend_on_who_takes_over_levels(windrow, make_case):
    """Shares of 8 levels or more are split whenever one thread falls behind another."""
    cases = {threads: busy_case(make_case, 64, 64, 98) for threads in (1, 2, 3, 5)}
    for threads, case in cases.items():
        windrow("run", case, *FUSED, "--steps", 6, env=environment(OMP_NUM_THREADS=threads))
        assert_same_contents(case / "checkpoint.h5", cases[1] / "checkpoint.h5")


@pytest.mark.parametrize("bits", [128, 256, 512])
@pytest.mark.parametrize(("nx", "ny"), [(64, 40), (28, 22), (2, 6), (72, 2), (1078, 4)])
def test_every_width_of_vector_agrees_with_the_library(windrow, make_case, bits, nx, ny):
    case = make_case(DOMAIN={"Nx": nx, "Ny": ny, "Nz": 5}, MODEL=LAGRANGIAN, TIME=CFL_STEP)
    limited = environment(WINDROW_VECTOR_BITS=bits)
    runs = "host:library,host:fused,host:fused:single"
    windrow("verify", case, "--backends", runs, "--steps", 4, env=limited)
    device = windrow.report("check", case, *FUSED, env=limited)["device"]
    assert int(re.search(r"(\d+)-bit vectors", device)[1]) <= bits


def test_an_unknown_width_is_refused(windrow, make_case):
    done = windrow(
        "check", make_case(), *HOST, status=2, env=environment(WINDROW_VECTOR_BITS="avx")
    )
    assert "128, 256 or 512" in done.stderr


def test_a_huge_prime_factor_takes_the_library_route(windrow, make_case):
    case = make_case(DOMAIN={"Nx": 2 * 131, "Ny": 4})
    assert "prime factor 131" in windrow("check", case, *FUSED, status=2).stderr
    assert windrow.report("check", case, *HOST, "--transforms", "auto")["transforms"] == "library"
    windrow(
        "verify",
        make_case(DOMAIN={"Nx": 2 * 127, "Ny": 4}, TIME=CFL_STEP),
        "--backends",
        "host:library,host:fused",
    )


def test_bench_gives_the_ratio_to_the_baseline(windrow, make_case):
    report = windrow.report("bench", make_case(), *HOST, "--steps", 2)
    ratio = report["ns_per_cell_step"] / report["baseline_ns_per_cell_step"]
    assert report["baseline_ratio"] == pytest.approx(ratio)
    assert "times the baseline" in windrow("bench", make_case(), *HOST, "--steps", 2).stdout


def test_bench_gives_the_speed_up_of_multiply_adds(windrow, make_case):
    words = "bench", make_case(), *HOST, "--steps", 2
    alone = windrow.report(*words, env=environment(OMP_NUM_THREADS=1))
    assert alone["multiply_add_speed_up"] == 1
    printed = windrow(*words, env=environment(OMP_NUM_THREADS=2)).stdout
    assert float(re.search(r"multiply-adds up (\S+) times", printed)[1]) > 0
