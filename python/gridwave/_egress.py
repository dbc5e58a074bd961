"""`gridwave.Exit` and `gridwave.Room`."""

from typing import NamedTuple


class Exit(NamedTuple):
    """One of `Egress.exits`: some exit cells that touch, and the part of the plan that they serve.

    `cell` is in its middle. `people` and `time`, when it is clear, are None without `people`.
    """

    cell: tuple[int, ...]
    width: float
    people: float | None
    time: float | None
    area: float
    farthest: float


class Room(NamedTuple):
    """One of `Egress.sealed_rooms`. `cell` is in its middle."""

    cell: tuple[int, ...]
    area: float
