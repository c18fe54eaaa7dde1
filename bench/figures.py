"""The rows of scripts/compare's CSV, gathered by workload."""

import csv
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]
NAMED_POLICIES = ("naive", "shared_memory", "warp_shuffle")
PEERS = ("Thrust", "CUB", "CUB fixed size", "CUB segmented", "cuBLAS", "atomics", "known size")
# Older files lack some of these.
WORKLOAD_COLUMNS = ["gpu", "seed", "primitive", "type", "size", "rows", "batch", "bins", "data", "variant"]
WORKLOAD_COLUMNS += ["channels", "segments", "length", "keep", "extents", "axes", "top"]


@dataclass
class Workload:
    tuned: Row
    others: list[Row]

    def fastest(self, names: tuple[str, ...] = PEERS) -> Row | None:
        rows = [row for row in self.others if row["contender"] in names]
        return min(rows, key=lambda row: float(row["median_us"])) if rows else None

    def speed_over(self, other: Row) -> float:
        return float(other["median_us"]) / float(self.tuned["median_us"])

    def share_of_limit(self) -> float:
        return float(self.tuned["share_of_limit"])

    def has(self, **wanted: object) -> bool:
        return all(self.tuned.get(name, "") == str(value) for name, value in wanted.items())


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def workloads_in(table: list[Row]) -> list[Workload]:
    """Those on which tuned ran. A wrong result ends the program, so that no figure hides it."""
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in table:
        if row["contender"] == "tuned" and row["result"] == "wrong":
            raise SystemExit(f"The CSV has a wrong result of tuned: {row['primitive']}, {row['type']}, {row['size']}.")
        if row["result"] == "right":
            groups.setdefault(tuple(row.get(name, "") for name in WORKLOAD_COLUMNS), []).append(row)
    workloads: list[Workload] = []
    for rows in groups.values():
        if tuned := next((row for row in rows if row["contender"] == "tuned"), None):
            workloads.append(Workload(tuned, [row for row in rows if row["contender"] != "tuned"]))
    return workloads


def select(workloads: list[Workload], **wanted: object) -> list[Workload]:
    """Of the suite's single inputs; plain and uniform ones, unless `wanted` says otherwise."""
    wanted = {"seed": "", "data": "uniform", "variant": "", **wanted}
    found = [work for work in workloads if work.has(**wanted) and work.tuned.get("batch", "") in ("", "1")]
    if not found:
        raise SystemExit(f"The CSV has no row with {wanted}; it must come from the whole suite.")
    return found


GIBI = 1 << 30
HEADLINES: dict[str, dict[str, object]] = {
    "transform f32": {"primitive": "transform", "type": "f32", "size": GIBI // 4},
    "reduce f32": {"primitive": "reduce", "type": "f32", "size": GIBI // 4},
    "scan f32": {"primitive": "scan", "type": "f32", "size": GIBI // 4},
    "scan u8": {"primitive": "scan", "type": "u8", "size": GIBI},
    "histogram u8, 256 bins": {"primitive": "histogram", "type": "u8", "bins": 256},
    "histogram i32, 2,048 bins": {"primitive": "histogram", "type": "i32", "bins": 2048},
    "transpose f32, square": {"primitive": "transpose", "type": "f32", "rows": 16384},
    "transpose f32, odd sides": {"primitive": "transpose", "type": "f32", "rows": 16383},
}
