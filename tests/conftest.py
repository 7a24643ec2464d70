"""Fixtures for every test folder. pyproject.toml declares the markers."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The reference vectors and traces beside the project, which a plain clone does not have."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the reference data in ../shared")
    return SHARED
