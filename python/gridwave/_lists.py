"""A list that a route can hand out again, so that a loop over `route.cells[i]` builds it once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


class Watched(list[Any]):
    """A list that knows whether anyone has changed it."""

    is_changed = False

    def __reduce__(self) -> tuple[type, tuple[list[Any]]]:
        return list, (self[:],)


def _noting(name: str) -> Callable[..., Any]:
    def change(self: Watched, *arguments: Any, **keywords: Any) -> Any:
        self.is_changed = True
        return getattr(list, name)(self, *arguments, **keywords)

    return change


for _name in ("append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"):
    setattr(Watched, _name, _noting(_name))
for _name in ("__setitem__", "__delitem__", "__iadd__", "__imul__"):
    setattr(Watched, _name, _noting(_name))
