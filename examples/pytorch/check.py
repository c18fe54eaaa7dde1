"""Builds operators.cu as a PyTorch extension, and checks it against PyTorch: directly, on a side stream, in a graph.

usage: check.py [BUILD_FOLDER]

It ends with status 77 if there is no PyTorch with CUDA.
"""

import sys
from pathlib import Path

try:
    import torch
    from torch.utils.cpp_extension import load
except ImportError:
    print("Skipped: PyTorch is not installed.")
    sys.exit(77)

HERE = Path(__file__).resolve().parent
ROWS, COLS, BINS = 300, 50_000, 1000


def build(folder: str | None) -> None:
    include = str(HERE.parents[1] / "include")
    sources = [str(HERE / "operators.cu")]
    if folder is not None:
        Path(folder).mkdir(parents=True, exist_ok=True)
    load("gpuprim_example", sources, extra_include_paths=[include], build_directory=folder, is_python_module=False)


def check(dtype: torch.dtype) -> None:
    matrix = torch.full((ROWS, COLS), 0.1, dtype=dtype, device="cuda")
    indices = torch.randint(BINS, (ROWS * COLS,), device="cuda")

    def run() -> tuple[torch.Tensor, torch.Tensor]:
        operators = torch.ops.gpuprim_example
        return operators.row_sums(matrix), operators.bincount(indices, matrix.flatten(), BINS)

    def compare(sums: torch.Tensor, counts: torch.Tensor) -> None:
        exact = matrix.double()
        tolerance = {"rtol": max(torch.finfo(dtype).eps, 1e-4), "atol": 0}
        torch.testing.assert_close(sums.double(), exact.sum(dim=1), **tolerance)
        torch.testing.assert_close(counts.double(), torch.bincount(indices, exact.flatten(), BINS), **tolerance)

    compare(*run())

    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        matrix.uniform_()
        compare(*run())

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = run()
    for _ in range(2):
        matrix.uniform_()
        graph.replay()
        compare(*results)
    print(f"{dtype}: as PyTorch computes it")


if not torch.cuda.is_available():
    print("Skipped: PyTorch finds no GPU.")
    sys.exit(77)
build(sys.argv[1] if len(sys.argv) > 1 else None)
for element_type in (torch.float32, torch.float16, torch.bfloat16):
    check(element_type)
