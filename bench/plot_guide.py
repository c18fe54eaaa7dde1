"""Draws the figures of docs/strategies.md: python3 bench/plot_guide.py <CSV of scripts/compare --explain> <folder>."""

from pathlib import Path

import matplotlib.pyplot as plt
from charts import PEER_COLOUR, TUNED_COLOUR, start
from diagrams import ATOMIC_COLOUR, DIAGRAMS, FILLS, draw_diagram
from figures import PEERS, Row
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch


def count_text(count: str) -> str:
    value = float(count or 0)
    for unit, size in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if value >= size:
            return f"{value / size:.3g}{unit}"
    return count or "-"


def draw_counters(axes: Axes, row: Row) -> None:
    lines = {
        "kernels": row["kernels"],
        "sectors per load, store": f"{row['sectors_per_load'] or '-'}, {row['sectors_per_store'] or '-'}",
        "DRAM against the minimum": f"{float(row['dram_vs_minimum']):.2f}x" if row["dram_vs_minimum"] else "-",
        "bank conflicts": count_text(row["bank_conflicts"]),
        "global, shared atomics": f"{count_text(row['global_atomics'])}, {count_text(row['shared_atomics'])}",
        "occupancy": f"{float(row['occupancy']):.0%}" if row["occupancy"] else "-",
    }
    axes.text(0.05, 0.5, "\n".join(lines), va="center", size=8.5, linespacing=1.5, color="#444444")
    axes.text(1, 0.5, "\n".join(lines.values()), va="center", ha="right", size=8.5, linespacing=1.5)
    axes.axis("off")


def draw_speed(axes: Axes, row: Row, peer: Row) -> None:
    speed, limit = float(row["gb_per_s"]), float(row["limit_gb_per_s"])
    axes.barh(0, speed, 0.3, color=TUNED_COLOUR)
    axes.text(0.02 * limit, 0.22, f"{speed:,.0f} GB/s" if speed >= 10 else f"{speed:.1f} GB/s", size=10)
    axes.axvline(limit, color="black", lw=1)
    axes.axvline(float(peer["gb_per_s"]), color=PEER_COLOUR, lw=1.5, ls="--")
    axes.set(xlim=(0, 1.06 * limit), ylim=(-0.6, 0.6), yticks=[])
    axes.tick_params(labelsize=8)


def draw_primitive(primitive: str, rows: dict[str, Row], path: Path) -> None:
    peer = max((rows[name] for name in PEERS if name in rows), key=lambda row: float(row["gb_per_s"]))
    figure, grid = plt.subplots(4, 3, figsize=(11, 7), width_ratios=[2.1, 1, 1.1], layout="constrained")
    for (policy, levels), (diagram, speed, counters) in zip(DIAGRAMS[primitive].items(), grid, strict=True):
        draw_diagram(diagram, levels)
        diagram.set_title(policy, loc="left", size=10, weight="bold", pad=2)
        draw_speed(speed, rows[policy], peer)
        draw_counters(counters, rows[policy])

    legend = [Patch(fc=fill, ec="#555555", label=memory) for memory, fill in FILLS.items()]
    legend.append(Line2D([], [], color=ATOMIC_COLOUR, label="atomic"))
    legend.append(Line2D([], [], color=PEER_COLOUR, ls="--", label=f"fastest peer: {peer['contender']}"))
    legend.append(Line2D([], [], color="black", label=f"a plain {peer['limit']}"))
    figure.get_layout_engine().set(rect=(0, 0.05, 1, 0.95))
    figure.legend(handles=legend, loc="lower center", ncols=6, fontsize=9, frameon=False)
    figure.savefig(path, dpi=90)


def main() -> None:
    table, folder = start(__doc__)
    profiled = [row for row in table if row["kernels"] and row["result"] == "right"]
    for primitive, diagrams in DIAGRAMS.items():
        rows = {row["contender"]: row for row in profiled if row["primitive"] == primitive}
        if not diagrams.keys() <= rows.keys():
            raise SystemExit(f"The CSV lacks counters for {primitive}; it must come from scripts/compare --explain.")
        draw_primitive(primitive, rows, folder / f"{primitive}.png")


if __name__ == "__main__":
    main()
