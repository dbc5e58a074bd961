"""`gridwave.arrival_from`, and its result."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridwave._native import first_times

# These shift a clock, change its unit or join two hazards, so they apply to `until` as well.
_OF_TIMES = (np.add, np.subtract, np.multiply, np.divide, np.minimum, np.fmin)


class Arrival(np.ndarray[Any, np.dtype[np.float64]]):
    """The result of `arrival_from`: an array of times that knows its `until`.

    Indexing, transposing and pickling keep that. It follows a sum or a product with a number,
    and `np.minimum` of two. Other functions give a plain array, which needs `until` again.
    """

    until: float

    def __array_finalize__(self, source: object) -> None:
        if isinstance(source, Arrival) and hasattr(source, "until"):
            self.until = source.until

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        targets = options.get("out", ())
        if targets:
            options["out"] = tuple(map(_plain, targets))
        result = getattr(ufunc, method)(*map(_plain, inputs), **options)
        ends = [getattr(value, "until", value) for value in inputs]
        if method == "__call__" and ufunc in _OF_TIMES and not any(map(np.ndim, ends)):
            result = _known_until(np.asarray(result), ufunc(*ends))
        if not targets or not isinstance(targets[0], Arrival):
            return result
        targets[0].until = getattr(result, "until", targets[0].until)
        return targets[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return _known_until, (np.asarray(self), self.until)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self.__reduce__()


def _plain(value: object) -> object:
    return np.asarray(value) if isinstance(value, Arrival) else value


def _known_until(times: np.ndarray[Any, Any], until: float) -> Arrival:
    arrival = times.view(Arrival)
    arrival.until = float(until)
    return arrival


def arrival_from(
    frames: Any, times: ArrayLike, *, above: float | None = None, below: float | None = None
) -> Any:
    """When each cell first passes a limit, from the frames of a simulation, as an Arrival.

    `frames` has time as its first axis, and `times` rise. Give `above`, as for a depth of water,
    or `below`, as for visibility. A cell that no frame has past the limit holds infinity. As an
    escape's `arrival`, the result brings its `until`, the last of the times. A DataArray gives a
    DataArray, with `until` among its attributes.

        >>> water = gw.arrival_from([[[0.7, 0.1, 0]], [[0.2, 0.9, 0]]], [10, 20], above=0.5)
        >>> water, water.until
        (Arrival([[10., 20., inf]]), 20.0)
    """
    clock = np.asarray(times)
    if clock.ndim != 1 or clock.dtype.kind not in "iuf":
        raise TypeError("`times` must be a list of numbers, such as the seconds since the alarm")
    if not hasattr(frames, "__getitem__"):
        frames = list(frames)
    if hasattr(frames, "shape"):
        shapes = {tuple(frames.shape[1:])}
    else:
        shapes = {np.shape(frame) for frame in frames}
    if len(shapes) > 1 or any(len(shape) not in (2, 3) for shape in shapes):
        found = " and ".join(map(str, sorted(shapes)[:2]))
        raise ValueError(f"`frames` must be maps of one shape, one for each time, not {found}")
    flat, until = first_times(frames, clock.tolist(), above, below)
    first = frames[0]
    if not hasattr(first, "coords"):
        return _known_until(flat.reshape(np.shape(first)), until)
    # Without the coordinates, a search could not tell that an axis runs the other way.
    labelled = first.copy(data=flat.reshape(first.shape)).rename("arrival")
    labelled.attrs, labelled.encoding = {"until": until}, {}
    return labelled.drop_vars(getattr(frames, "dims", ())[:1], errors="ignore")
