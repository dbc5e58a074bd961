"""The records that an `Egress` and an `Evacuation` list."""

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


class ExitUse(NamedTuple):
    """One of `Evacuation.exits`: how many get out through it, and when the last does."""

    # Generated from the parts of ExitUse.
    cell: tuple[Any, ...]
    width: float
    people: float
    time: float
    # End of the generated parts.


class Bottleneck(NamedTuple):
    """A door, a corridor or a stair at which someone waited. Its width is metres."""

    # Generated from the parts of Bottleneck.
    cell: tuple[Any, ...]
    width: float
    people: float
    longest_wait: float
    kind: str
    # End of the generated parts.


class Loss(NamedTuple):
    """One of `without`: the result again, with one exit or one stair shut."""

    # Generated from the parts of Loss.
    kind: str
    number: int
    cell: tuple[Any, ...]
    farthest: float | None
    area_sealed: float
    passed: bool | None
    time: float | None
    people_safe: float | None
    people_trapped: float | None
    people_sealed: float | None
    # End of the generated parts.


class Person(NamedTuple):
    """One of `persons`. `time` and `end` are when and where they get out or are caught."""

    # Generated from the parts of Person.
    start: tuple[Any, ...]
    group: int | None
    speed: float
    delay: float
    fate: str
    exit: int | None
    end: tuple[Any, ...]
    time: float
    # End of the generated parts.
