"""`gridwave.Link`, `gridwave.Stair` and `gridwave.Fence`."""

from typing import Any, NamedTuple


class Link(NamedTuple):
    """One of `Grid.links`. Its fields are the arguments of `Grid.link`."""

    a: tuple[int, ...]
    b: tuple[int, ...]
    cost: float
    one_way: bool
    fire: bool

    @property
    def width(self) -> None:
        """None, since a link that was given a width is a Stair."""


class Stair(NamedTuple):
    """One of `Grid.links` that has a width. Its fields are the arguments of `Grid.link`."""

    a: tuple[int, ...]
    b: tuple[int, ...]
    cost: float
    one_way: bool
    fire: bool
    width: float


class Fence(NamedTuple):
    """One of `Grid.fences`. Its fields are the arguments of `Grid.fence`."""

    a: tuple[int, ...]
    b: tuple[int, ...]
    cost: float
    one_way: bool


def fences(listed: list[tuple[Any, ...]]) -> list[Fence]:
    return [Fence(*arguments) for arguments in listed]


def described(arguments: tuple[Any, ...]) -> Link | Stair:
    return Link(*arguments[:5]) if arguments[5] is None else Stair(*arguments)
