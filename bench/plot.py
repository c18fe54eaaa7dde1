"""Draws the charts of docs/performance.md: python3 bench/plot.py <CSV of scripts/compare --suite> <folder>.

If the CSV has several GPUs, the charts show the first.
"""

from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
from charts import PEER_COLOUR, TUNED_COLOUR, start
from figures import HEADLINES, Row, Workload, select, workloads_in
from matplotlib.axes import Axes


def peer_of(work: Workload) -> Row:
    peer = work.fastest()
    assert peer is not None
    return peer


def draw_headlines(workloads: list[Workload], path: Path) -> None:
    figure, axes = plt.subplots(figsize=(8, 4.2), layout="constrained")
    for place, wanted in enumerate(HEADLINES.values()):
        work = select(workloads, **wanted)[0]
        for offset, row, colour in ((-0.2, work.tuned, TUNED_COLOUR), (0.2, peer_of(work), PEER_COLOUR)):
            speed = float(row["gb_per_s"])
            name = "gpuprim" if row is work.tuned else row["contender"]
            axes.bar_label(axes.barh(place + offset, speed, 0.4, color=colour), [f" {speed:,.0f} {name}"], size=8)
    axes.set_yticks(range(len(HEADLINES)), list(HEADLINES))
    axes.invert_yaxis()
    axes.set(
        xlabel="GB/s", xlim=(0, axes.get_xlim()[1] * 1.12), title="tuned and the fastest of Thrust, CUB and cuBLAS"
    )
    figure.savefig(path, dpi=110)


def draw_sweep(axes: Axes, workloads: list[Workload], x_column: str, y_of: Callable[[Row], float]) -> None:
    workloads = sorted(workloads, key=lambda work: int(work.tuned[x_column]))
    x = [int(work.tuned[x_column]) for work in workloads]
    axes.plot(x, [y_of(work.tuned) for work in workloads], "o-", color=TUNED_COLOUR, ms=4, label="tuned")
    axes.plot(
        x,
        [y_of(peer_of(work)) for work in workloads],
        "s-",
        color=PEER_COLOUR,
        ms=4,
        label="best of Thrust, CUB, cuBLAS",
    )
    axes.set_xscale("log", base=2)
    axes.grid(alpha=0.3)


def draw_sweeps(workloads: list[Workload], path: Path) -> None:
    def percent(row: Row) -> float:
        return 100 * float(row["share_of_limit"])

    figure, panels = plt.subplots(2, 4, figsize=(13, 6), layout="constrained", sharey=True)
    top, bottom = panels
    for axes, primitive in zip(top, ("transform", "reduce", "scan", "transpose"), strict=True):
        sized = select(workloads, primitive=primitive, type="f32")
        draw_sweep(axes, [work for work in sized if work.tuned["rows"] == work.tuned["cols"]], "size", percent)
        axes.set(title=f"{primitive} f32", xlabel="elements")
    for axes, data in zip(bottom[:2], ("uniform", "skewed"), strict=True):
        draw_sweep(axes, select(workloads, primitive="histogram", type="i32", data=data), "bins", percent)
        axes.set(title=f"histogram i32, {data}", xlabel="bins")
    transposes = select(workloads, primitive="transpose", type="f32")
    for axes, short, long in zip(bottom[2:], ("cols", "rows"), ("rows", "cols"), strict=True):
        narrow = [work for work in transposes if int(work.tuned[long]) > 100 * int(work.tuned[short])]
        draw_sweep(axes, narrow, short, percent)
        axes.set(title=f"transpose f32, few {short}", xlabel=short)
    for row in panels:
        row[0].set(ylabel="% of copy or read speed", ylim=(0, 110))
    top[0].legend(loc="lower left")
    figure.savefig(path, dpi=90)


def main() -> None:
    table, folder = start(__doc__)
    first_gpu = table[0].get("gpu", "") if table else ""
    workloads = [work for work in workloads_in(table) if work.has(gpu=first_gpu) and work.fastest()]
    draw_headlines(workloads, folder / "headlines.png")
    draw_sweeps(workloads, folder / "sweeps.png")


if __name__ == "__main__":
    main()
