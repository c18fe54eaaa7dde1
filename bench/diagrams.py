"""A small picture of each strategy: rows of cells, from the input at the top to the output at the bottom."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

GLOBAL, SHARED, REGISTERS = "global memory", "shared memory", "registers"
FILLS = {GLOBAL: "#dddddd", SHARED: "#f6d79b", REGISTERS: "#b3d9f0"}
ATOMIC_COLOUR = "#d55e00"


@dataclass
class Level:
    memory: str
    cells: str  # their labels, with spaces between
    sources: str  # for each cell, the digits of the cells above that it comes from
    caption: str
    atomic: bool = False
    chained: bool = False  # each cell also gets something from its left neighbour


def start(cells: str, caption: str = "input") -> Level:
    return Level(GLOBAL, cells, "", caption)


STRAIGHT = "0 1 2 3 4 5 6 7"
PAIRS = "01 23 45 67"
SPREAD = "0 0 1 1 2 2 3 3"
TURNED = "0 4 1 5 2 6 3 7"
STRUCTS = start("x y x y x y x y", "four structs")
NUMBERS = start("1 2 3 4 5 6 7 8")
PREFIXES = "1 3 6 10 15 21 28 36"
SAMPLES = start("a b a a b c a c", "samples")
MATRIX = start("a b c d e f g h", "2 x 4, by rows")
TRANSPOSE = "a e b f c g d h"


def reduce_then_scan(memory: str, group: str) -> list[Level]:
    return [
        NUMBERS,
        Level(memory, "3 7 11 15", PAIRS, f"each {group}'s total"),
        Level(GLOBAL, "0 3 10 21", "- 0 01 012", "scan of the totals"),
        Level(GLOBAL, PREFIXES, SPREAD, "read the input again"),
    ]


def reduce_by_groups(memory: str, step: str, group: str) -> list[Level]:
    return [
        NUMBERS,
        Level(REGISTERS, "3 7 11 15", PAIRS, "each thread's total"),
        Level(memory, "10 26", "01 23", step),
        Level(GLOBAL, "36", "01", f"an atomic per {group}", atomic=True),
    ]


DIAGRAMS: dict[str, dict[str, list[Level]]] = {
    "transform": {
        "naive": [
            STRUCTS,
            Level(REGISTERS, "xy xy xy xy", PAIRS, "a load for each field"),
            Level(GLOBAL, "z z z z", "0 1 2 3", "output"),
        ],
        "shared_memory": [
            STRUCTS,
            Level(SHARED, "x y x y x y x y", STRAIGHT, "coalesced words"),
            Level(REGISTERS, "xy xy xy xy", PAIRS, "each picks its struct"),
            Level(GLOBAL, "z z z z", "0 1 2 3", "output"),
        ],
        "warp_shuffle": [
            STRUCTS,
            Level(REGISTERS, "xx yy xx yy", "04 15 26 37", "coalesced words"),
            Level(REGISTERS, "xy xy xy xy", "01 23 01 23", "shuffled to their lanes"),
            Level(GLOBAL, "z z z z", "0 1 2 3", "output"),
        ],
        "tuned": [
            STRUCTS,
            Level(REGISTERS, "xyxy xyxy", "0123 4567", "16 bytes in one load"),
            Level(GLOBAL, "z z z z", "0 0 1 1", "output"),
        ],
    },
    "reduce": {
        "naive": [NUMBERS, Level(GLOBAL, "36", "01234567", "an atomic per element", atomic=True)],
        "shared_memory": reduce_by_groups(SHARED, "a tree, with barriers", "block"),
        "warp_shuffle": reduce_by_groups(REGISTERS, "a tree of shuffles", "warp"),
        "tuned": [
            NUMBERS,
            Level(REGISTERS, "3 7 11 15", PAIRS, "each warp's total"),
            Level(GLOBAL, "10 26", "01 23", "each block publishes one"),
            Level(GLOBAL, "36", "01", "the last adds them in order"),
        ],
    },
    "scan": {
        "naive": [
            NUMBERS,
            Level(GLOBAL, "1 3 5 7 9 11 13 15", "0 01 12 23 34 45 56 67", "a pass at distance 1"),
            Level(GLOBAL, "1 3 6 10 14 18 22 26", "0 1 02 13 24 35 46 57", "at distance 2"),
            Level(GLOBAL, PREFIXES, "0 1 2 3 04 15 26 37", "at distance 4"),
        ],
        "shared_memory": reduce_then_scan(SHARED, "block"),
        "warp_shuffle": reduce_then_scan(REGISTERS, "warp"),
        "tuned": [
            NUMBERS,
            Level(SHARED, "1,2 3,4 5,6 7,8", PAIRS, "tiles wait, and look back", chained=True),
            Level(GLOBAL, PREFIXES, SPREAD, "output"),
        ],
    },
    "histogram": {
        "naive": [SAMPLES, Level(GLOBAL, "4a 2b 2c", "0236 14 57", "an atomic per sample", atomic=True)],
        "shared_memory": [
            SAMPLES,
            Level(SHARED, "3a 1b 0c 1a 1b 2c", "023 1 - 6 4 57", "each block's own bins", atomic=True),
            Level(GLOBAL, "4a 2b 2c", "03 14 5", "an atomic per bin", atomic=True),
        ],
        "warp_shuffle": [
            SAMPLES,
            Level(REGISTERS, "3a 1b 1b 2c 1a", "023 1 4 57 6", "each warp merges equals"),
            Level(GLOBAL, "4a 2b 2c", "04 12 3", "an atomic for each", atomic=True),
        ],
        "tuned": [
            SAMPLES,
            Level(SHARED, "3a 1a 1b 1b 0c 2c", "026 3 4 1 - 57", "bytes: bins for each lane", atomic=True),
            Level(GLOBAL, "4a 2b 2c", "01 23 5", "an atomic per bin", atomic=True),
        ],
    },
    "transpose": {
        "naive": [MATRIX, Level(GLOBAL, TRANSPOSE, TURNED, "strided writes")],
        "shared_memory": [
            MATRIX,
            Level(SHARED, "a b c d . e f g h", "0 1 2 3 - 4 5 6 7", "a padded tile"),
            Level(REGISTERS, TRANSPOSE, "0 5 1 6 2 7 3 8", "read by columns"),
            Level(GLOBAL, TRANSPOSE, STRAIGHT, "coalesced writes"),
        ],
        "warp_shuffle": [
            MATRIX,
            Level(REGISTERS, "a b c d e f g h", STRAIGHT, "a column for each lane"),
            Level(REGISTERS, TRANSPOSE, TURNED, "turned by shuffles"),
            Level(GLOBAL, TRANSPOSE, STRAIGHT, "coalesced writes"),
        ],
        "tuned": [
            MATRIX,
            Level(SHARED, "ab cd ef gh", PAIRS, "a larger tile, in words"),
            Level(GLOBAL, "ae bf cg dh", "02 02 13 13", "whole sectors"),
        ],
    },
}


def draw_diagram(axes: Axes, levels: list[Level]) -> None:
    def arrow(tail: tuple[float, float], head: tuple[float, float], colour: str) -> None:
        style = {"arrowstyle": "-|>", "color": colour, "lw": 0.8, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 6}
        axes.annotate("", head, tail, arrowprops=style)

    half_height, above = 0.07, [0.0]
    step = min(1 / (len(levels) - 1), 0.6)
    for depth, level in enumerate(levels):
        labels, y = level.cells.split(), 0.5 + step * ((len(levels) - 1) / 2 - depth)
        centres = [(index + 0.5) / len(labels) for index in range(len(labels))]
        width = min(0.85 / len(labels), 0.16)
        for x, label in zip(centres, labels, strict=True):
            corner = (x - width / 2, y - half_height)
            axes.add_patch(Rectangle(corner, width, 2 * half_height, fc=FILLS[level.memory], ec="#555555", lw=0.5))
            axes.text(x, y, label, ha="center", va="center_baseline", size=8)
            if level.chained and x > centres[0]:
                arrow((x - 1 / len(labels) + width / 2, y), (x - width / 2, y), "black")
        for x, sources in zip(centres, level.sources.split(), strict=depth > 0):
            for source in sources.strip("-"):
                colour = ATOMIC_COLOUR if level.atomic else "#555555"
                arrow((above[int(source)], y + step - half_height), (x, y + half_height), colour)
        axes.text(1.02, y, level.caption, va="center_baseline", size=8)
        above = centres
    axes.set(xlim=(0, 1.5), ylim=(-0.12, 1.12))
    axes.axis("off")
