"""Stand-ins for the host's back ends and stored answers."""

import shutil
from pathlib import Path

from pqfpga import backends
from pqfpga.backends.simulation import Simulation, alone
from pqfpga.families import FAMILIES
from pqfpga.kat import store

ROOT = Path(__file__).resolve().parents[2]


def replace_backend(monkeypatch, name, open_device):
    def open_fabric(overlay, download):
        return Simulation(alone(open_device))

    replacement = backends.BACKENDS[name]._replace(open_fabric=open_fabric)
    monkeypatch.setitem(backends.BACKENDS, name, replacement)


def use_copy_of_stored_answers(monkeypatch, folder):
    for family in FAMILIES:
        shutil.copytree(family.data, folder / "kat", dirs_exist_ok=True)
    monkeypatch.setattr(store, "folder_of", lambda _: folder / "kat")
