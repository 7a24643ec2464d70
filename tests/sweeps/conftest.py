from contextlib import closing

import pytest

from tests.sweeps.local_cluster import LocalCluster
from tests.sweeps.rig import Rig


@pytest.fixture
def rig(tmp_path, monkeypatch):
    with closing(Rig(tmp_path, monkeypatch)) as made:
        yield made


@pytest.fixture
def cluster(rig):
    """With no workers yet."""
    with closing(LocalCluster(rig.folder)) as made:
        yield made
