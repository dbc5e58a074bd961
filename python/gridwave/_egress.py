"""`gridwave.Exit` and `gridwave.Room`."""

from typing import Any, NamedTuple


class Exit(NamedTuple):
    """One of `Egress.exits`: some exit cells that touch, and the part of the plan that they serve.

    `cell` is in its middle. `people` and `time`, when it is clear, are None without `people`.
    """

    # Generated from the parts of Exit.
    cell: tuple[Any, ...]
    width: float
    people: float | None
    time: float | None
    area: float
    farthest: float
    # End of the generated parts.


class Room(NamedTuple):
    """One of `Egress.sealed_rooms`. `cell` is in its middle."""

    # Generated from the parts of Room.
    cell: tuple[Any, ...]
    area: float
    # End of the generated parts.
