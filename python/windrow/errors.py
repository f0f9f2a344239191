"""The library's statuses, as exceptions."""


class Error(Exception):
    """`status` is the exit status that the command line would give."""

    status: int


class BadInput(Error, ValueError):
    """The case or an argument is wrong, or another run is using the folder."""

    status = 2


class BlewUp(Error):
    """The flow is no longer finite. The checkpoints are as they were."""

    status = 3


class NoResource(Error):
    """There is no memory, disk or device."""

    status = 4


class Stopped(Error):
    """TIME runtime ended a run early, with a checkpoint. The simulation can go on."""

    status = 5


class Notice(UserWarning):
    """What the command line would print as a notice."""


def error_for(status: int, message: str) -> Error:
    for kind in (BadInput, BlewUp, NoResource, Stopped):
        if kind.status == status:
            return kind(message)
    return Error(message)
