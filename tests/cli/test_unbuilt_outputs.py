"""An output that is not built stops a run before its first step, but only if it would come due."""

SNAPSHOTS = {"domain_calc": True, "domain_nstart": 12}  # after the case's 10 steps


def test_it_is_refused_before_anything_is_written(windrow, make_case):
    case = make_case(OUTPUT=SNAPSHOTS)
    for words in (["run", "--steps", 12], ["check", "--set", "TIME.nsteps=12"]):
        assert "OUTPUT domain_calc asks for" in windrow(*words, case, status=2).stderr
    assert [path.name for path in case.iterdir()] == ["lesgo.conf"]


def test_a_restart_counts_from_its_own_step(windrow, make_case):
    case = make_case(OUTPUT=SNAPSHOTS)
    windrow("run", case)
    windrow("run", case, "--steps", 2, status=2)
    windrow("run", case, "--steps", 2, "--no-output")
