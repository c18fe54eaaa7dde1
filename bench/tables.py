"""Rewrites the tables of README.md and docs/performance.md from docs/figures.csv.

A table stands between the lines <!-- table: its name --> and <!-- end -->.
"""

import argparse
import re
import statistics
from collections.abc import Callable
from pathlib import Path

from figures import HEADLINES, NAMED_POLICIES, PEERS, Row, Workload, read_rows, select, workloads_in

ROOT = Path(__file__).parents[1]
LARGE_BYTES = 1 << 27  # as in the survey
RIVALS = PEERS + NAMED_POLICIES

Cards = dict[str, list[Workload]]
Table = list[list[str]]


def count_text(text: str) -> str:
    count = int(text)
    return f"2^{count.bit_length() - 1}" if count > 1 << 14 and count & (count - 1) == 0 else f"{count:,}"


def describe(row: Row) -> str:
    sides = [row[name] for name in ("batch", "rows", "cols") if row[name] not in ("", "1")]
    sides = row["extents"].split("x") if row.get("extents") else sides if row["cols"] else []
    parts = [row["type"], " x ".join(map(count_text, sides or [row["size"]]))]
    parts += [f"axes {row['axes']}"] if row.get("axes") else []
    parts += [f"{row['keep']}% in use"] if row["primitive"].endswith("up_to") else []
    parts += [f"top {count_text(row['top'])}"] if row.get("top") else []
    bins = "a table of {}" if row["primitive"] == "lower_bound" else "{} bins"
    parts += [bins.format(count_text(row["bins"]))] if row["bins"] else []
    parts += [f"{row['segments'] or 'runs'} of {count_text(row['length'])}"] if row["length"] else []
    parts += ["mixed lengths"] if row["segments"] == "mixed" else []
    parts += [text for text in (row["data"], row["variant"]) if text not in ("", "uniform")]
    return ", ".join(parts)


def ratios(workloads: list[Workload], names: tuple[str, ...]) -> list[tuple[float, Workload]]:
    return [(work.speed_over(other), work) for work in workloads if (other := work.fastest(names))]


def large(workloads: list[Workload]) -> list[Workload]:
    return [work for work in workloads if int(work.tuned["bytes"]) >= LARGE_BYTES]


def share_and_ratio(work: Workload) -> str:
    peer = work.fastest()
    return f"{work.share_of_limit():.0%}" + (f", {work.speed_over(peer):.2f}x {peer['contender']}" if peer else "")


def headlines(cards: Cards) -> Table:
    table = [["Workload", *cards]]
    for name, wanted in HEADLINES.items():
        found = [select(workloads, **wanted)[0] for workloads in cards.values()]
        table.append([name, *(f"{float(work.tuned['gb_per_s']):,.0f} GB/s, {share_and_ratio(work)}" for work in found)])
    return table


def by_algorithm(cards: Cards, names: tuple[str, ...]) -> Table:
    table = [["Algorithm", "Rows", "Large rows, of the limit", "Median", "Worst", "The worst row"]]
    for algorithm in dict.fromkeys(work.tuned["primitive"] for work in next(iter(cards.values()))):
        each = [[work for work in workloads if work.has(primitive=algorithm)] for workloads in cards.values()]
        shares = [[work.share_of_limit() for work in large(workloads)] for workloads in each]
        compared = [sorted(ratios(workloads, names), key=lambda pair: pair[0]) for workloads in each]
        cells = [" / ".join(f"{statistics.median(one):.0%}" for one in shares if one), "no peer", "", ""]
        if all(compared):
            cells[1] = " / ".join(f"{statistics.median(ratio for ratio, _ in one):.2f}x" for one in compared)
            cells[2] = " / ".join(f"{one[0][0]:.2f}x" for one in compared)
            worst_rows = dict.fromkeys(describe(one[0][1].tuned) for one in compared)
            cells[3] = " / ".join(worst_rows) if len(each[0]) > 1 else ""
        table.append([f"`{algorithm}`", str(len(each[0])), *cells])
    return table


def part(cards: Cards, drawn: bool) -> Cards:
    return {card: [work for work in workloads if work.has(seed="") != drawn] for card, workloads in cards.items()}


def survey_counts(cards: Cards) -> Table:
    def count(figures: list[float], least: float) -> str:
        reached = sum(figure >= least for figure in figures)
        return f"{reached} of {len(figures)} ({reached / len(figures):.1%})"

    drawn = part(cards, drawn=True)
    against = [[ratio for ratio, _ in ratios(workloads, RIVALS)] for workloads in drawn.values()]
    shares = [[work.share_of_limit() for work in large(workloads)] for workloads in drawn.values()]
    return [
        ["`tuned`", *(f"{card}, seed {workloads[0].tuned['seed']}" for card, workloads in drawn.items())],
        ["is within 5% of every peer and named policy", *(count(one, 0.95) for one in against)],
        ["is at least 0.8 times as fast as each", *(count(one, 0.8) for one in against)],
        ["reaches half of the limit, on large workloads", *(count(one, 0.5) for one in shares)],
    ]


def weights(cards: Cards) -> Table:
    def cell(**wanted: object) -> str:
        found = [select(workloads, primitive="weighted_histogram", **wanted)[0] for workloads in cards.values()]
        return " / ".join(f"{work.share_of_limit():.0%}" for work in found)

    columns = [(kind, data) for kind in ("f32", "f64") for data in ("uniform", "zipf", "constant")]
    rows = select(next(iter(cards.values())), primitive="weighted_histogram", type="f32")
    table = [["Bins", *(f"{kind}, {data}" for kind, data in columns)]]
    for bins in (work.tuned["bins"] for work in rows):
        table.append([count_text(bins), *(cell(type=kind, data=data, bins=bins) for kind, data in columns)])
    return table


TABLES: dict[str, Callable[[Cards], Table]] = {
    "headlines": headlines,
    "survey counts": survey_counts,
    "survey": lambda cards: by_algorithm(part(cards, drawn=True), RIVALS),
    "suite": lambda cards: by_algorithm(part(cards, drawn=False), PEERS),
    "weights": weights,
}


def with_tables(page: str, cards: Cards) -> str:
    def markdown(found: re.Match[str]) -> str:
        heading, *rows = TABLES[found[1]](cards)
        lines = ["| " + " | ".join(cells) + " |" for cells in (heading, ["---"] * len(heading), *rows)]
        return "\n".join([f"<!-- table: {found[1]} -->", "", *lines, "", "<!-- end -->"])

    return re.sub(r"<!-- table: (.+?) -->.*?<!-- end -->", markdown, page, flags=re.DOTALL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a table is out of date")
    check = parser.parse_args().check
    cards: Cards = {}
    for work in workloads_in(read_rows(ROOT / "docs" / "figures.csv")):
        cards.setdefault(work.tuned["gpu"].removeprefix("NVIDIA ").split()[0], []).append(work)
    for path in (ROOT / "README.md", ROOT / "docs" / "performance.md"):
        page = with_tables(path.read_text(), cards)
        if not check:
            path.write_text(page)
        elif page != path.read_text():
            raise SystemExit(f"{path.name} does not match docs/figures.csv; run bench/tables.py.")


if __name__ == "__main__":
    main()
