"""When a run compiles its fused kernels."""

import pytest
from case_files import random_restart, write_restart
from round_off import assert_same_results, twin
from study_cases import write_study


@pytest.mark.long
def test_an_update_of_a_wind_with_divergence_gets_its_kernels_in_mid_run(
    windrow, make_case, kernels
):
    case = make_case(MODEL={"sgs_model": 4, "cs_count": 1})
    write_restart(case, random_restart())
    library = twin(case)
    windrow("run", case, "--steps", 0, "--no-output")
    at_the_start = kernels()
    windrow("run", case, "--steps", 2)
    assert kernels() > at_the_start
    windrow("run", library, "--steps", 2, "--transforms", "library")
    assert_same_results(case, library)


@pytest.mark.long
def test_a_farm_and_its_precursor_find_their_kernels_ready_after_the_spin_up(
    windrow, tmp_path, kernels
):
    study = {"cells_per_diameter": 2, "spin_up": 4, "margins": "1, 1, 1, 1"}
    case = write_study(tmp_path / "farm", [("A", 0, 0)], STUDY=study, MODEL={"sgs_model": 1})
    assert "start " not in windrow("run", case, "--steps", 1).stdout
    in_the_first_leg = kernels()
    assert "spun-up inflow" in windrow("run", case, "--set", "TIME.nsteps=1").stdout
    assert kernels() == in_the_first_leg
