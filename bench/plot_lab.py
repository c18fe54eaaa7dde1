"""Draws a chart for each experiment of scripts/compare --lab: python3 bench/plot_lab.py <its CSV> <folder>."""

from pathlib import Path

import matplotlib.pyplot as plt
from charts import start
from figures import Row
from matplotlib.axes import Axes

COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#555555"]
MARKERS = "osD^v"
WIDE_RANGE = 60  # beyond this ratio of largest to smallest, an axis is logarithmic


def grouped(rows: list[Row], column: str) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return groups


def draw_lines(axes: Axes, rows: list[Row]) -> None:
    for index, (name, points) in enumerate(grouped(rows, "series").items()):
        x, y = [int(point["x"]) for point in points], [float(point["y"]) for point in points]
        axes.plot(x, y, marker=MARKERS[index], color=COLOURS[index], ms=4, fillstyle="none", label=name)
    places = [int(x) for x in grouped(rows, "x")]
    if all(x.bit_count() == 1 for x in places):
        axes.set_xscale("log", base=2)
        if len(places) <= 8:
            axes.set_xticks(places, [f"{x:,}" for x in places])
    values = [float(row["y"]) for row in rows]
    if 0 < WIDE_RANGE * min(values) < max(values):
        axes.set_yscale("log")
    else:
        axes.set_ylim(bottom=0, top=1.08 * max(values))
    axes.grid(alpha=0.3)


def draw_bars(axes: Axes, rows: list[Row]) -> None:
    places, series = list(grouped(rows, "x")), grouped(rows, "series")
    width = 0.8 / len(series)
    for index, (name, points) in enumerate(series.items()):
        x = [places.index(point["x"]) + (index + 0.5) * width - 0.4 for point in points]
        bars = axes.bar(x, [float(point["y"]) for point in points], width, color=COLOURS[index], label=name)
        axes.bar_label(bars, fmt="%.0f", size=7, padding=2, rotation=90 if len(series) > 2 else 0)
    axes.set_xticks(range(len(places)), places)
    axes.margins(y=0.12)


def draw_experiment(rows: list[Row], path: Path) -> None:
    panels = grouped(rows, "panel")
    figure, grid = plt.subplots(1, len(panels), figsize=(4.7 * len(panels), 3.9), layout="constrained", squeeze=False)
    for axes, (title, points) in zip(grid[0], panels.items(), strict=True):
        (draw_lines if points[0]["x"].isdigit() else draw_bars)(axes, points)
        axes.set(xlabel=points[0]["x_label"], ylabel=points[0]["y_label"])
        axes.set_title(title, size=10)
        if len(grouped(points, "series")) > 1:
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=3, fontsize=8, frameon=False)
    figure.savefig(path, dpi=90)


def main() -> None:
    table, folder = start(__doc__)
    for name, rows in grouped(table, "experiment").items():
        draw_experiment(rows, folder / f"{name}.png")
        print(f"Drew {folder / name}.png")


if __name__ == "__main__":
    main()
