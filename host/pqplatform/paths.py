"""Where the project's data folders are, in a clone or once installed."""

from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries them inside this package; pyproject.toml lists them.
INSTALLED = (_PACKAGE / "data").is_dir()
PROJECT = _PACKAGE / "data" if INSTALLED else _PACKAGE.parent.parent
NOTEBOOKS = PROJECT / "host" / "notebooks"
OVERLAYS = PROJECT / "overlays"


def built_overlays() -> Path:
    """The folder of .bit and .hwh files: overlays/ in a clone, or in the user's data folder."""
    return platformdirs.user_data_path("pqfpga") / "overlays" if INSTALLED else OVERLAYS
