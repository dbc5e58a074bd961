import os
from pathlib import Path

import pytest


@pytest.fixture
def data():
    """The folder of public maps."""
    if not os.environ.get("GRIDWAVE_DATA"):
        pytest.skip("set GRIDWAVE_DATA to the folder of public maps")
    return Path(os.environ["GRIDWAVE_DATA"])
