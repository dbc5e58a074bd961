"""The examples in the docstrings run, and the types describe the native module."""

import doctest
import inspect
import pathlib
import subprocess
import sys

import numpy as np
import pytest

import gridwave as gw
import gridwave.dask

PUBLIC = {name: getattr(gw, name) for name in gw.__all__ if name != "UNREACHED"}
PUBLIC["dask.distance"] = gridwave.dask.distance
MEMBERS = {
    f"{name}.{member}": getattr(kind, member)
    for name, kind in PUBLIC.items()
    if inspect.isclass(kind)
    for member in vars(kind)
    if not member.startswith("_")
}
DOCSTRINGS = {name: item.__doc__ for name, item in ({"gridwave": gw} | PUBLIC | MEMBERS).items()}


def run_examples(text, name):
    names = {"gw": gw, "np": np, "pathlib": pathlib}
    examples = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted > 0
    assert result.failed == 0


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_everything_public_has_a_docstring():
    assert [name for name, text in DOCSTRINGS.items() if not text] == []


@pytest.mark.parametrize("name", [name for name, text in DOCSTRINGS.items() if ">>>" in text])
def test_docstring_examples(name):
    run_examples(DOCSTRINGS[name], name)


def test_the_stubs_match_the_module():
    line = [sys.executable, "-m", "mypy.stubtest", "gridwave._native"]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
