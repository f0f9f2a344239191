"""What the report draws, read from a case folder. Whatever a run has not written is None."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import h5py
import numpy as np

Array = Any  # of NumPy
T = TypeVar("T")


@dataclass
class Farm:
    x: Array
    y: Array
    z: Array
    diameter: Array
    yaw: Array  # the latest
    mean_power: Array  # W, over the whole run
    time: Array
    power: Array  # by time and turbine

    def rows(self) -> list[Array]:
        """The turbines that stand within half a diameter of each row's first, along x."""
        rows = []
        left = np.argsort(self.x, kind="stable")
        while len(left):
            near = self.x[left] <= self.x[left[0]] + self.diameter[left[0]] / 2
            rows.append(left[near])
            left = left[~near]
        return rows

    def hub_height(self) -> float:
        """The commonest."""
        heights, counts = np.unique(self.z, return_counts=True)
        return float(heights[counts.argmax()])


@dataclass
class Plane:
    """Of horizontal wind speed."""

    x: Array
    y: Array
    height: float
    speed: Array
    when: str


@dataclass
class Profile:
    z: Array
    speed: Array
    z_face: Array
    resolved_stress: Array  # the downward flux of momentum along the wind at the first level
    subgrid_stress: Array
    log_law: Array | None  # from the floor's own stress and roughness
    shear: Array | None  # (kappa z / u*) dU/dz on the inner faces, which the log law puts at 1


def at_height(field: Callable[[int], Array], levels: Array, height: float) -> Array:
    """Reads only the two nearest levels, since a whole field need not fit in memory."""
    place = float(np.interp(height, levels, np.arange(len(levels))))
    low, share = int(place), place % 1
    return field(low) if share == 0 else (1 - share) * field(low) + share * field(low + 1)


class CaseOutput:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.complaints: set[str] = set()

    def read(self, name: str, reader: Callable[[Any], T | None]) -> T | None:
        path = self.folder / name
        if not path.exists():
            return None
        try:
            with h5py.File(path, "r", locking=False) as file:
                return reader(file)
        except (OSError, KeyError, RuntimeError, ValueError) as cause:
            self.complaints.add(f"{path} is left out, since it cannot be read: {cause}")
            return None

    def farm(self) -> Farm | None:
        def reader(file: Any) -> Farm | None:
            if len(file["time"]) == 0:
                return None
            return Farm(
                **{name: file[name][()] for name in ("x", "y", "z", "diameter", "time", "power")},
                **{name: file[name][-1] for name in ("yaw", "mean_power")},
            )

        return self.read("output/turbines.nc", reader)

    def latest_wind(self, height: float | None) -> Plane | None:
        """From the checkpoint, which has every height. By default, a tenth of the way up."""

        def reader(file: Any) -> Plane:
            z_i, u_star = (file[f"settings/{name}"][()] for name in ("z_i", "u_star"))
            nx, ny, nz, lx, ly, lz = (
                file[f"grid/{name}"][()] for name in ("nx", "ny", "nz", "lx", "ly", "lz")
            )
            levels = (np.arange(nz) + 0.5) * z_i * lz / nz
            z = float(np.clip(z_i * lz / 10 if height is None else height, *levels[[0, -1]]))
            modes = (at_height(file[f"flow/{c}"].__getitem__, levels, z) for c in "uv")
            u, v = (np.fft.irfft2(m.view(complex), (ny, nx), norm="forward") for m in modes)
            x, y = np.arange(nx) * z_i * lx / nx, np.arange(ny) * z_i * ly / ny
            when = f"after {file['clock/seconds'][()]:.0f} s"
            return Plane(x, y, z, u_star * np.hypot(u, v), when)

        return self.read("checkpoint.h5", reader)

    def recorded_wind(self, height: float | None, mean: bool) -> Plane | None:
        """From planes.nc, if it has that height: the last record, or the later half's mean."""

        def reader(file: Any) -> Plane | None:
            heights, time = file["z"][()] if "z" in file else [], file["time"][()]
            found = [n for n, z in enumerate(heights) if height is None or np.isclose(z, height)]
            records = range(len(time) // 2 if mean else len(time) - 1, len(time))
            if not found or len(time) == 0 or (mean and len(records) < 2):
                return None
            u, v = (sum(file[c][n, found[0]] for n in records) / len(records) for c in "uv")
            when = f"mean of {len(records)} planes" if mean else f"after {time[-1]:.0f} s"
            return Plane(file["x"][()], file["y"][()], heights[found[0]], np.hypot(u, v), when)

        return self.read("output/planes.nc", reader)

    def mean_wind(self, height: float) -> Plane | None:
        def reader(file: Any) -> Plane | None:
            if "u" not in file:
                return None
            levels = file["z"][()]
            z = float(np.clip(height, *levels[[0, -1]]))
            u, v = (at_height(file[c].__getitem__, levels, z) if c in file else 0 for c in "uv")
            when = f"mean over {file['duration'][()]:.0f} s"
            return Plane(file["x"][()], file["y"][()], z, np.hypot(u, v), when)

        return self.read("output/means.nc", reader)

    def profile(self) -> Profile | None:
        def reader(file: Any) -> Profile:
            z, u, v = (file[name][()] for name in ("z", "u", "v"))
            angle = np.arctan2(v[0], u[0])
            resolved, subgrid = (
                -file[x][()] * np.cos(angle) - file[y][()] * np.sin(angle)
                for x, y in (("uw", "vw"), ("tau_xz", "tau_yz"))
            )
            speed, z_face = np.hypot(u, v), file["z_face"][()]
            log_law = shear = None
            if "roughness_length" in file:
                friction_velocity = np.sqrt(np.hypot(file["tau_xz"][0], file["tau_yz"][0]))
                slope = friction_velocity / file["von_karman"][()]
                log_law = slope * np.log(z / file["roughness_length"][()])
                shear = z_face[1:-1] * np.diff(speed) / np.diff(z) / slope if slope > 0 else None
            return Profile(z, speed, z_face, resolved, subgrid, log_law, shear)

        return self.read("output/profiles.nc", reader)
