"""`gridwave.Link`."""

from typing import NamedTuple


class Link(NamedTuple):
    """One of `Grid.links`. Its fields are the arguments of `Grid.link`."""

    a: tuple[int, ...]
    b: tuple[int, ...]
    cost: float
    one_way: bool
    fire: bool
