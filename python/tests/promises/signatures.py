"""The public names of the Python package, with their parameters and defaults."""

import ast
import dataclasses
import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gridwave
import gridwave.dask

PROTOCOLS = ["__array__", "__bool__", "__copy__", "__getitem__", "__setitem__", "_repr_png_"]


def facts() -> set[str]:
    stub = Path(gridwave.__file__).with_name("_native.pyi").read_text("utf-8")
    found = set(stub_facts(stub))
    for module in (gridwave, gridwave.dask):
        for name in module.__all__:
            if hasattr(module, name):
                found.update(_describe(f"{module.__name__}.{name}", getattr(module, name)))
    return found


def _describe(name: str, item: Any) -> Iterator[str]:
    if inspect.isclass(item):
        yield f"{name}: is a class"
        yield from _members(name, item)
        # The classes of results have no constructor.
        if "__new__" in vars(item) or "__init__" in vars(item):
            yield from _parameters(name, item)
    elif callable(item):
        yield f"{name}: is a function"
        yield from _parameters(name, item)
    else:
        yield f"{name}: equals {item!r}"


def _members(name: str, kind: type) -> Iterator[str]:
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{field.name}: is a property" for field in dataclasses.fields(kind))
    for member, item in vars(kind).items():
        if member in PROTOCOLS:
            yield f"{name}: supports {member}"
        elif member.startswith("_"):
            continue
        elif inspect.isdatadescriptor(item):
            yield f"{name}.{member}: is a property"
        else:
            yield from _describe(f"{name}.{member}", getattr(kind, member))


def _parameters(name: str, function: Any) -> Iterator[str]:
    for position, given in enumerate(inspect.signature(function).parameters.values()):
        if given.name == "self" or given.kind in (given.VAR_POSITIONAL, given.VAR_KEYWORD):
            continue
        if given.kind != given.KEYWORD_ONLY:
            yield f"{name}: takes {given.name} at position {position}"
        if given.kind != given.POSITIONAL_ONLY:
            yield f"{name}: takes {given.name} by name"
        if given.default is given.empty:
            yield f"{name}: requires {given.name}"
        else:
            yield f"{name}: defaults {given.name} to {given.default!r}"


def stub_facts(stub: str) -> Iterator[str]:
    """What a native function doesn't show: the keywords behind `**options`, and the setters."""
    module = ast.parse(stub)
    classes = {node.name: node for node in module.body if isinstance(node, ast.ClassDef)}

    def keywords(name: str) -> Iterator[str]:
        if name in classes:
            lines = classes[name].body
            yield from (ast.unparse(x.target) for x in lines if isinstance(x, ast.AnnAssign))
            for base in classes[name].bases:
                yield from keywords(ast.unparse(base))

    scopes = {"gridwave": module.body} | {f"gridwave.{n}": c.body for n, c in classes.items()}
    for scope, nodes in scopes.items():
        for node in (node for node in nodes if isinstance(node, ast.FunctionDef)):
            if any(ast.unparse(mark).endswith(".setter") for mark in node.decorator_list):
                yield f"{scope}.{node.name}: can be set"
            if node.args.kwarg and isinstance(node.args.kwarg.annotation, ast.Subscript):
                for keyword in keywords(ast.unparse(node.args.kwarg.annotation.slice)):
                    yield f"{scope}.{node.name}: takes {keyword} by name"
