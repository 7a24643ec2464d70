"""Runs a notebook's code as the board's Python would. fake_board.py starts this script."""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

from pqfpga import backends

# The fake board has no device tree, which is how "auto" knows a board.
backends.on_zynq = lambda: True
plt.switch_backend("agg")


def draw():
    plt.gcf().canvas.draw()
    plt.close()


plt.show = draw

names = {}
for cell in json.loads(Path(sys.argv[1]).read_text("utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"]), names)
