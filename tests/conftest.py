import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def samples():
    """The folder of public sample files, which are not part of the project."""
    folder = os.environ.get("SAMPLES")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SAMPLES does not name a folder of sample files")
    return Path(folder).resolve()
