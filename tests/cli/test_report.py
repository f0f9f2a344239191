"""windrow-report: what it draws, and how it copes with what is missing."""

import numpy as np
import pytest
from case_files import WITH_DISKS, contents
from windrow import report
from windrow.case_output import CaseOutput

FARM_CHARTS = ["Mean power by row", "Each row over time"]
PROFILE_CHARTS = ["Mean wind", "Shear stress"]


def panels(case, height=None):
    figure = report.draw(CaseOutput(case), height)
    return {axes.get_title("left"): axes for axes in figure.axes if axes.get_title("left")}


@pytest.fixture
def farm(windrow, make_case):
    case = make_case(**{**WITH_DISKS, "WINDROW": {"with": "disks", "plane_interval": 2}})
    return case, windrow.report("run", case)


def test_the_panels_show_the_runs_own_numbers(farm):
    case, summary = farm
    drawn = panels(case)
    maps = ["Wind at 400 m, after 9 s", "Wind at 400 m, mean of 3 planes"]
    assert list(drawn) == maps + FARM_CHARTS + PROFILE_CHARTS

    planes = contents(case / "output" / "planes.nc")
    latest = np.hypot(planes["u"], planes["v"])[-1, 0]  # the map is from the checkpoint
    np.testing.assert_allclose(drawn[maps[0]].images[0].get_array(), latest, rtol=1e-6)
    rotor = drawn[maps[0]].lines[0].get_xydata()
    np.testing.assert_allclose(rotor, [[750, 300], [750, 700]])

    powers = np.reshape([turbine["mean_power"] for turbine in summary["turbines"]], (2, 2))
    bars = [bar.get_height() for bar in drawn["Mean power by row"].patches]
    np.testing.assert_allclose(bars, powers.mean(axis=1) / 1e6)

    profiles = contents(case / "output" / "profiles.nc")
    friction = np.hypot(profiles["tau_xz"][0], profiles["tau_yz"][0]) ** 0.5
    log_law = drawn["Mean wind"].lines[1].get_xdata()
    np.testing.assert_allclose(log_law, friction / 0.4 * np.log(profiles["z"] / 0.1))


def test_the_mean_wind_comes_from_the_means(windrow, make_case):
    window = {"tavg_calc": True, "tavg_nstart": 2, "tavg_nend": 10, "tavg_nskip": 1}
    case = make_case(**WITH_DISKS, OUTPUT=window)
    windrow("run", case)
    means = contents(case / "output" / "means.nc")
    u, v = (0.3 * means[c][2] + 0.7 * means[c][3] for c in "uv")  # from 312.5 and 437.5 m
    drawn = panels(case)["Wind at 400 m, mean over 7 s"]
    np.testing.assert_allclose(drawn.images[0].get_array(), np.hypot(u, v))


def test_it_draws_what_is_left(farm, capsys):
    case, _ = farm
    assert next(iter(panels(case, height=150))) == "Wind at 150 m, after 9 s"
    (case / "checkpoint.h5").unlink()
    assert len(panels(case)) == 6
    (case / "output" / "planes.nc").write_text("damaged")
    assert list(panels(case)) == FARM_CHARTS + PROFILE_CHARTS
    (case / "output" / "profiles.nc").unlink()
    assert report.main([str(case / "lesgo.conf")]) == 0
    assert "planes.nc is left out" in capsys.readouterr().err
    assert (case / "output" / "report.png").read_bytes().startswith(b"\x89PNG")


def test_a_new_log_law_has_a_dimensionless_shear_of_one(windrow, make_case):
    case = make_case(DOMAIN={"Nx": 64, "Ny": 64})
    windrow("run", case, "--steps", 1, "--set", "WINDROW.profile_interval=1")
    shear = panels(case)["Dimensionless shear"].lines[0].get_xdata()
    # Differences overstate a logarithm's slope by up to 10%, and the start's noise adds a little.
    np.testing.assert_allclose(shear, 1, atol=0.2)


def test_a_smooth_floor_without_turbines_has_no_log_law(windrow, make_case):
    case = make_case(FLOW_COND={"lbc_mom": 0})
    windrow("run", case)
    drawn = panels(case)
    assert list(drawn) == ["Wind at 100 m, after 9 s", *PROFILE_CHARTS]
    assert len(drawn["Mean wind"].lines) == 1


def test_misuse_is_explained(farm, make_case, capsys):
    case, _ = farm
    for words, status, message in [
        ([case / "absent"], 2, "no case"),
        ([make_case()], 2, "first do: windrow run"),
        ([case, "--height=-5"], 2, "0 m or more"),
        ([case, "-o", case / "lesgo.conf"], 2, "end it in .png"),
        ([case, "-o", case / "lesgo.conf" / "a.png"], 4, "cannot write"),
    ]:
        assert report.main([str(word) for word in words]) == status
        assert message in capsys.readouterr().err
