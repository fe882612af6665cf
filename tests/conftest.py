import os
from pathlib import Path

import pytest

from support.daemon import open_folder


@pytest.fixture(scope="session")
def samples():
    """The folder of public sample files, which are not part of the project."""
    folder = os.environ.get("SAMPLES")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SAMPLES does not name a folder of sample files")
    return Path(folder).resolve()


@pytest.fixture(scope="module")
def server_folder():
    with open_folder() as folder:
        yield folder
