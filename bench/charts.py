"""What the scripts that draw charts share: their arguments, their colours and their style."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
from figures import Row, read_rows

TUNED_COLOUR = "#0072b2"
PEER_COLOUR = "#e69f00"


def start(description: str | None) -> tuple[list[Row], Path]:
    """Gives the rows of the CSV on the command line, and the folder to draw in."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("csv", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
    return read_rows(arguments.csv), arguments.folder
