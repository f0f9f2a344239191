"""Steers the wake of one turbine past the next by yaw, and compares the power with and without.

Usage: python wake_steering.py [--yaw DEGREES] [--minutes MINUTES]
"""

import argparse
import tempfile
from pathlib import Path

import windrow
import xarray as xr

# Two 126 m disks, six diameters apart, in a steady wind of 8 m/s. The second stands half a diameter
# to the left as seen from upwind, and a positive yaw sends the first one's wake to the right.
CASE = """
WINDROW {
  with = 'disks'
  output = .false.
}
DOMAIN {
  z_i = 1000
  Lx = 1.8
  Ly = 0.72
  Lz = 0.36
  Nx = 64
  Ny = 40
  Nz = 20
}
MODEL {
  u_star = 1
  sgs_model = 1
}
TIME {
  use_cfl_dt = .true.
  cfl = 0.1
}
FLOW_COND {
  lbc_mom = 0
  ubc_mom = 0
  inflow_type = 1
  inflow_velocity = 8
  fringe_region_end = 1.0
  fringe_region_len = 0.2
  use_mean_p_force = .false.
}
TURBINES {
  read_param = .true.
  num_x = 2
  num_y = 1
  alpha1 = 1.5
  alpha2 = 1.0
  filter_cutoff = 1e-2
  adm_correction = .true.
  T_avg_dim = 0
}
"""
TURBINES = """
 300, 330, 180, 126, 10, 0, 0, 1.33
1056, 393, 180, 126, 10, 0, 0, 1.33
"""


def mean_power(case: Path, yaw: float, seconds: float) -> xr.DataArray:
    """Of each turbine, in MW, over the second half of a run with the first turbine at `yaw`."""
    with windrow.Simulation(case) as sim:
        sim.set_turbine("disk_1", yaw=yaw)
        samples = []
        while sim.time < seconds:
            sim.step(10)
            samples.append(sim.turbines().power / 1e6)
    return xr.concat(samples, "time").sel(time=slice(seconds / 2, None)).mean("time")


def main() -> None:
    parser = argparse.ArgumentParser(description="Steers a wake by yaw.")
    parser.add_argument("--yaw", type=float, default=25, help="of the first turbine, in degrees")
    parser.add_argument("--minutes", type=float, default=6, help="simulated, for each run")
    options = parser.parse_args()

    totals = []
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder)
        (case / "input_turbines").mkdir()
        (case / "input_turbines" / "param.dat").write_text(TURBINES)
        (case / "lesgo.conf").write_text(CASE)
        for yaw in (0, options.yaw):
            first, second = mean_power(case, yaw, 60 * options.minutes).values
            totals.append(first + second)
            print(f"yaw {yaw:3g} degrees: {first:.3f} + {second:.3f} = {totals[-1]:.3f} MW")
    print(f"steering changes the farm's power by {totals[1] / totals[0] - 1:+.1%}")


if __name__ == "__main__":
    main()
