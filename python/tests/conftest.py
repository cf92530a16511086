import os

import pytest
from tools import PROJECT

os.environ["AGON_CACHE"] = str(PROJECT / "target/tmp/cache")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
