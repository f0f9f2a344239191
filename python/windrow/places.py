"""Where the compiled parts of this copy of Windrow are."""

import os
from pathlib import Path

from windrow.errors import NoResource


def find(folders: str, name: str) -> Path:
    """`folders` is a pattern for those of an installation that may hold the file."""
    package = Path(__file__).resolve().parent
    if (package / "bin").is_dir():  # from a wheel
        places = [*package.glob(folders)]
    elif package.parent.name == "dist-packages":  # PREFIX/lib/python3/dist-packages/windrow
        places = [*package.parents[3].glob(folders)]
    else:  # a checkout
        built = os.environ.get("WINDROW", package.parents[1] / "build" / "windrow")
        places = [Path(built).resolve().parent]
    for place in places:
        if (place / name).is_file():
            return place / name
    raise NoResource(f"there is no {name} in {' or '.join(map(str, places))}; build Windrow first")


def executable() -> Path:
    return find("bin", "windrow")


def library() -> Path:
    return find("lib*", "libwindrow.so")
