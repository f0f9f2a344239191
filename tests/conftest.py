"""Fixtures of the end-to-end tests.

They run $WINDROW (by default build/windrow) on $WINDROW_TEST_BACKEND (by default the host), by the
route $WINDROW_TEST_TRANSFORMS if that is set. $WINDROW_TEST_LAUNCHER replaces Open MPI's mpirun.
"""

import itertools
import json
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from air_cases import FRICTIONLESS, NO_SUBGRID
from case_files import ROOT

# A boundary layer whose sizes all differ, so that swapped axes show.
SMALL_CASE = {
    "DOMAIN": {"Nx": 16, "Ny": 12, "Nz": 8, "z_i": 1000.0, "Lx": 3.0, "Ly": 2.0, "Lz": 1.0},
    "MODEL": {"sgs_model": 1, "u_star": 0.45},
    "TIME": {"nsteps": 10, "dt": 4e-4},
    "FLOW_COND": {"lbc_mom": 2, "zo": 1e-4},
}


class Windrow:
    """Runs the executable."""

    def __init__(self, scratch):
        self.path = Path(os.environ.get("WINDROW", ROOT / "build" / "windrow")).resolve()
        self.backend = os.environ.get("WINDROW_TEST_BACKEND", "host")
        self.transforms = os.environ.get("WINDROW_TEST_TRANSFORMS")
        self.scratch = scratch

    def command(self, *words):
        """The command line. Options among `words` win over the backend and route of the tests."""
        words = [str(word) for word in words]
        if len(words) > 1 and words[0] in ("run", "check", "bench", "tune"):
            route = ["--transforms", self.transforms] if self.transforms else []
            words[1:1] = ["--backend", self.backend, *route]
        return [str(self.path), *words]

    def __call__(self, *words, status=0, **options):
        """Runs to the end, and requires that exit status unless it is None."""
        done = subprocess.run(
            self.command(*words), capture_output=True, text=True, timeout=300, **options
        )
        assert status in (None, done.returncode), f"exit {done.returncode}: {done.stderr}"
        return done

    def report(self, *words, **options):
        """The same with --report, whose content it returns."""
        path = self.scratch / "report.json"
        self(*words, "--report", path, **options)
        return json.loads(path.read_text())


LAUNCHER = shlex.split(os.environ.get("WINDROW_TEST_LAUNCHER", "mpirun --oversubscribe"))
# Ranks stay on shared memory and the loopback, and may outnumber the cores. mpirun would otherwise
# wait two seconds after a failure, and Open MPI leaks by design.
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMP_NUM_THREADS": "1",
    "ASAN_OPTIONS": "detect_leaks=0",
}


class OnRanks(Windrow):
    """The same under mpirun: the first word of each call is the number of ranks."""

    def __init__(self, alone):
        self.alone = alone
        self.scratch = alone.scratch

    def command(self, ranks, *words):
        return [*LAUNCHER, "-np", str(ranks), *self.alone.command(*words)]


def pytest_configure():
    """Signals that nohup or a background job ignores would stay ignored in the runs under test."""
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)
    signal.signal(signal.SIGINT, signal.default_int_handler)


def conf_value(value):
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, bool):
        return ".true." if value else ".false."
    return f"'{value}'" if isinstance(value, str) else str(value)


@pytest.fixture
def windrow(tmp_path_factory):
    """windrow("run", case, "--steps", 3, status=0) gives the finished process."""
    return Windrow(tmp_path_factory.mktemp("windrow"))


@pytest.fixture
def use_backend(windrow):
    """use_backend("omp") moves `windrow` to that backend's library route, or skips the test."""

    def use(name):
        if not windrow.path.with_name(f"libwindrow-{name}.so").exists():
            pytest.skip(f"the {name} backend is not in this build")
        windrow.backend, windrow.transforms = name, "library"

    return use


@pytest.fixture
def kernels(windrow, use_backend, tmp_path, monkeypatch):
    """kernels() gives the fused kernels compiled so far: by the emulator, if there is no GPU."""
    if windrow.backend not in ("cuda", "hip"):
        use_backend("emulator")
    windrow.transforms = "fused"
    monkeypatch.setenv("WINDROW_CACHE", str(tmp_path / "cache"))
    return lambda: set(tmp_path.glob("cache/*.kernel"))


@pytest.fixture
def mpi(windrow, monkeypatch):
    """mpi(3, "run", case) gives the finished mpirun."""
    if not (shutil.which(LAUNCHER[0]) and windrow.path.with_name("libwindrow-mpi.so").exists()):
        if os.environ.get("WINDROW_STRICT"):
            pytest.fail("MPI is not built")
        pytest.skip("MPI is not built")
    for name, value in MPI_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    # Apart from that of any other mpirun, which may make or remove it at the same moment.
    monkeypatch.setenv("OMPI_MCA_orte_tmpdir_base", str(windrow.scratch))
    return OnRanks(windrow)


@pytest.fixture
def make_case(tmp_path):
    """make_case(MODEL={"sgs_model": 5}) gives a new folder with SMALL_CASE so changed.

    A key whose value is None is left out.
    """
    numbers = itertools.count(1)

    def make(**changes):
        folder = tmp_path / f"case{next(numbers)}"
        folder.mkdir()
        lines = []
        for block in {**SMALL_CASE, **changes}:
            keys = {**SMALL_CASE.get(block, {}), **changes.get(block, {})}
            body = [f"  {key} = {conf_value(v)}" for key, v in keys.items() if v is not None]
            lines += [f"{block} {{", *body, "}"]
        (folder / "lesgo.conf").write_text("\n".join(lines) + "\n")
        return folder

    return make


@pytest.fixture
def ideal(make_case):
    """A case without friction, subgrid model or driving force."""

    def make(FLOW_COND=None, **blocks):
        conditions = {**FRICTIONLESS, **(FLOW_COND or {})}
        return make_case(MODEL=NO_SUBGRID, FLOW_COND=conditions, **blocks)

    return make
