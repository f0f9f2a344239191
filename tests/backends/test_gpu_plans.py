"""The fused kernels of real cases, as planned and compiled for cards that are not here."""

import os
import re

import pytest
from case_files import ROOT
from restarts import HEAT
from solid_cases import tree_case

FRAME = ["WINDROW.time_scheme=frame"]


@pytest.fixture
def check(windrow):
    """Gives the report and the lines of the kernels. tests/planning has the backends."""

    def run(backend, card, case, settings=()):
        if not windrow.path.with_name(f"libwindrow-{backend}.so").exists():
            pytest.skip(f"the {backend} backend is not in this build")
        words = ["--backend", backend, "--transforms", "auto", *(f"--set={s}" for s in settings)]
        env = {**os.environ, "WINDROW_TEST_CARD": card, "WINDROW_CACHE": "/dev/null"}
        out = windrow("check", ROOT / "cases" / case, *words, env=env).stdout
        assert "failed:" not in out
        return out, re.findall(r"^kernel, .*", out, re.M)

    return run


def test_production_takes_the_fused_route_on_half_an_mi250x(check):
    """The depth is what a run halves its slabs to, when they do not fit."""
    out, kernels = check("planning", "gfx90a", "bench-production", ["WINDROW.slab_depth=7"])
    assert "fused transforms" in out
    assert float(re.search(r"^memory +(\S+) GiB", out, re.M)[1]) < 0.99 * 64
    assert any("// project " in kernel for kernel in kernels)


def test_the_kernels_of_every_step_keep_most_simds_at_work(check):
    _, kernels = check("planning", "gfx90a", "bench-reference")
    usual = [k for k in kernels if re.search(r"// (advance|project|convection|\w*stress)", k)]
    assert len(usual) >= 5
    for kernel in usual:
        threads, blocks = map(int, re.search(r"KERNEL\((\d+), (\d+)\)", kernel).groups())
        assert -(-threads // 64) * blocks > 2, kernel


BLENDED = ["FLOW_COND.inflow_type=1", "FLOW_COND.fringe_region_len=0.125"]


@pytest.mark.parametrize(
    ("settings", "terms"),
    [
        ([], {"products", "germano"}),
        (BLENDED, {"solenoidal_products", "solenoidal_germano", "solenoidal_stress"}),
    ],
)
def test_a_start_puts_off_the_kernels_that_its_steps_will_not_run(check, settings, terms):
    out, _ = check("planning", "sm_90", "bench-reference", settings)
    assert set(re.findall(r"// (\w+)\.", out.split("put off:")[1])) == terms


@pytest.mark.parametrize(("length", "swapped"), [(1.26, "true"), (2.52, "false"), (5, "false")])
def test_the_rows_of_a_square_plane_run_along_the_narrower_cells(check, length, swapped):
    _, kernels = check("planning", "sm_90", "bench-reference", [f"DOMAIN.Ly={length}"])
    assert f"Grid<256, 256, {swapped}," in kernels[0]


@pytest.mark.parametrize(
    ("card", "nx", "ny", "route"),
    [
        ("gfx90a", 2048, 2048, "fused"),
        ("gfx90a", 2560, 2560, "fused"),
        ("gfx90a", 4096, 4096, "library"),
        ("sm_86", 4096, 512, "fused"),
    ],
)
def test_a_plane_near_a_cards_limit_has_some_route(check, card, nx, ny, route):
    out, _ = check("planning", card, "gabls1", [f"DOMAIN.Nx={nx}", f"DOMAIN.Ny={ny}"])
    assert f"{route} transforms" in out


STREAM = ["MODEL.sgs_model=1", "FLOW_COND.inflow_type=1", "WINDROW.precision=single"]
WHOLE_CASES = [("gfx90a", "bench-production", FRAME), ("gfx942", "gabls1", STREAM)]


@pytest.mark.parametrize(("card", "case", "settings"), WHOLE_CASES)
def test_hiprtc_compiles_every_kernel_without_scratch_memory(check, card, case, settings):
    _, kernels = check("hiprtc", card, case, settings)
    assert len(kernels) > 10
    assert [kernel for kernel in kernels if "scratch none" not in kernel] == []


PLANE = {"Nx": 256, "Ny": 128, "Nz": 12, "Lx": 32.0, "Ly": 16.0, "Lz": 1.5}
SHIFTED = {"inflow_type": 3}
NO_MODEL = {"sgs": False, "molec": True, "nu_molec": 1.0}
# The terms that those two cases lack, and the blocks of a case that has them.
OTHER_TERMS = {
    "edited_stress stored_strain solid_forcing lost_convection fringe_sample fringe_blend": {
        "MODEL": {"sgs_model": 4},
        "FLOW_COND": {**SHIFTED, "fringe_region_end": 1.0},
        "LEVEL_SET": {"use_trees": True},
    },
    "neutral_air moments fringe_forecast fringe_relax": {
        "MODEL": {"sgs_model": 3},
        "CORIOLIS": {"coriolis_forcing": 1},
        "FLOW_COND": SHIFTED,
    },
    "sheared_neutral_air": {"MODEL": NO_MODEL, "FLOW_COND": {"lbc_mom": 3}},
    "sheared_heated_air heated_fringe_forecast": {
        "MODEL": NO_MODEL,
        "FLOW_COND": SHIFTED,
        "SCALARS": HEAT,
        "WINDROW": {"with": "scalars"},
    },
}


@pytest.mark.parametrize("terms", OTHER_TERMS)
def test_hiprtc_compiles_the_other_terms_too(check, make_case, monkeypatch, terms):
    pattern = f"// (solenoidal_)?({terms.replace(' ', '|')})[.]"
    monkeypatch.setenv("WINDROW_TEST_KERNELS", pattern)
    blocks = {"DOMAIN": PLANE, **OTHER_TERMS[terms]}
    case = tree_case(make_case, **blocks) if "LEVEL_SET" in blocks else make_case(**blocks)
    kernels = [k for k in check("hiprtc", "gfx90a", case)[1] if re.search(pattern, k)]
    assert {re.search(pattern, kernel)[2] for kernel in kernels} == set(terms.split())
    spilling = {re.search(pattern, k)[2] for k in kernels if "scratch none" not in k}
    # These two are rare: a surface layer with no subgrid model, and a level set with model 4.
    assert spilling <= {"sheared_heated_air", "lost_convection"}


def test_no_term_escapes_hiprtc(check):
    names = " ".join(OTHER_TERMS).split()
    for card, case, settings in WHOLE_CASES:
        names += re.findall(r"// (\w+)[.]", " ".join(check("planning", card, case, settings)[1]))
    terms = re.findall(r"\n +T\(X, (\w+)\)", (ROOT / "core/device/kernel_list.h").read_text())
    assert len(terms) > 20
    assert {term.removeprefix("solenoidal_") for term in terms} <= set(names)


@pytest.mark.parametrize(("model", "precision", "count"), [(5, "double", 28), (1, "single", 14)])
def test_nvrtc_compiles_every_kernel_from_the_embedded_headers(check, model, precision, count):
    settings = ["DOMAIN.Nx=48", "DOMAIN.Ny=20", "DOMAIN.Nz=9", f"MODEL.sgs_model={model}"]
    _, kernels = check(
        "nvrtc", "sm_90", "bench-channel", [*settings, f"WINDROW.precision={precision}"]
    )
    assert len(kernels) == count
