"""Times PyTorch, eager and compiled, on the suite's rows where it is a strong peer. Prints CSV.

The method is that of scripts/compare: CUDA events, a cold L2 cache, and the median of 21 calls.
"""

import statistics
from collections.abc import Callable
from functools import partial

import torch

TYPES = {"u8": torch.uint8, "f16": torch.float16, "f32": torch.float32}
SHAPES = [
    ("f32", 1 << 26, 3),
    ("f32", 3, 1 << 26),
    ("f32", 1 << 23, 17),
    ("f32", 17, 1 << 23),
    ("u8", 1 << 26, 3),
    ("u8", 16384, 16384),
    ("f16", 16384, 16384),
    ("u8", 16383, 16385),
]


def median_microseconds(call: Callable[[], object], other_data: torch.Tensor) -> float:
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times: list[float] = []
    for _ in range(21):
        for _ in range(4):  # long enough to hide Python's own time
            other_data.sum()
        start.record()
        call()
        stop.record()
        stop.synchronize()
        times.append(1000 * start.elapsed_time(stop))
    return statistics.median(times)


def transpose(matrix: torch.Tensor) -> torch.Tensor:
    return matrix.t().contiguous()


def main() -> None:
    other_data = torch.ones(1 << 26, device="cuda")
    print("primitive,type,rows,cols,contender,median_us,gb_per_s")
    for name, rows, cols in SHAPES:
        matrix = torch.randint(0, 256, (rows, cols), device="cuda", dtype=TYPES[name])
        torch.compiler.reset()
        for mode, function in [("eager", transpose), ("compiled", torch.compile(transpose, dynamic=False))]:
            if not torch.equal(function(matrix), matrix.t()):
                raise SystemExit(f"PyTorch {mode} is wrong on {name} {rows} x {cols}")
            time = median_microseconds(partial(function, matrix), other_data)
            print(
                f"transpose,{name},{rows},{cols},PyTorch {mode},{time:.1f},{2 * matrix.nbytes / time / 1000:.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
