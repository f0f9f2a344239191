"""Where the compiled parts of this copy of Windrow are."""

import os
from pathlib import Path

from windrow.errors import NoResource


def find(folders: str, name: str) -> Path:
    """`folders` is a pattern for those of an installation that may hold the file."""
    package = Path(__file__).resolve().parent
    if "WINDROW" in os.environ:
        build = Path(os.environ["WINDROW"]).resolve().parent
        places = [build, *build.parent.glob(folders)]
    elif package.parent.name == "dist-packages" and not (package / "bin").exists():
        places = [*package.parents[3].glob(folders)]  # PREFIX/lib/python3/dist-packages/windrow
    else:
        places = [*package.glob(folders), package.parents[1] / "build"]  # a wheel, or a checkout
    for place in places:
        if (place / name).is_file():
            return place / name
    raise NoResource(
        f"{name} is in none of {', '.join(map(str, places))}; build or install Windrow, or set "
        "WINDROW to the path of its executable"
    )


def executable() -> Path:
    return find("bin", "windrow")


def library() -> Path:
    return find("lib*", "libwindrow.so")
