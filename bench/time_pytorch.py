"""Times PyTorch, eager and compiled, on the suite's rows where it is a strong peer. Prints CSV.

    time_pytorch.py [primitive...]

The method is that of scripts/compare: CUDA events, a cold L2 cache, and the median of 21 calls.
"""

import statistics
import sys
from collections.abc import Callable
from functools import partial

import torch

TYPES = {"u8": torch.uint8, "f16": torch.float16, "f32": torch.float32}
# The primitive, the type, the extents and the axes, or else the k of top_k.
ROWS = [
    ("transpose", "f32", (1 << 26, 3), (1, 0)),
    ("transpose", "f32", (3, 1 << 26), (1, 0)),
    ("transpose", "f32", (1 << 23, 17), (1, 0)),
    ("transpose", "f32", (17, 1 << 23), (1, 0)),
    ("transpose", "u8", (1 << 26, 3), (1, 0)),
    ("transpose", "u8", (16384, 16384), (1, 0)),
    ("transpose", "f16", (16384, 16384), (1, 0)),
    ("transpose", "u8", (16383, 16385), (1, 0)),
    ("reduce_along", "f32", (16384, 16384), (0,)),
    ("reduce_along", "f32", (1000, 1000, 250), (1,)),
    ("reduce_along", "f32", (5, 1 << 25), (0,)),
    ("reduce_along", "f32", (1 << 26, 3), (0,)),
    ("reduce_along", "f16", (256, 256, 56, 56), (0, 2, 3)),
    ("reduce_along", "f16", (256, 56, 56, 256), (0, 1, 2)),
    ("max_element_along", "f32", (16384, 16384), (0,)),
    ("max_element_along", "f32", (16384, 16384), (1,)),
    ("max_element_along", "f32", (1 << 22, 32), (1,)),
    ("scan_along", "f32", (16384, 16384), (0,)),
    ("scan_along", "f32", (1 << 18, 512), (0,)),
    ("scan_along", "f32", (64, 4096, 1024), (1,)),
    ("scan_along", "f32", (1 << 20, 3), (0,)),
    ("permute", "f16", (32, 2048, 32, 128), (0, 2, 1, 3)),
    ("permute", "f32", (24, 25, 26, 27, 22, 23), (5, 3, 1, 4, 0, 2)),
    ("permute", "f32", (640, 640, 640), (2, 1, 0)),
    ("permute", "f32", (101, 103, 107, 109), (3, 1, 0, 2)),
    ("permute", "u8", (128, 1080, 1920, 3), (0, 2, 1, 3)),
    ("segmented_top_k", "f32", (1024, 131072), (50,)),
    ("segmented_top_k", "f32", (32, 131072), (50,)),
    ("segmented_top_k", "f32", (1 << 19, 256), (8,)),
    ("segmented_sort", "f32", (1 << 19, 128), (1,)),
    ("segmented_sort", "f32", (16, 1 << 22), (1,)),
]
CALLS: dict[str, Callable[[torch.Tensor, tuple[int, ...]], torch.Tensor]] = {
    "transpose": lambda array, axes: array.permute(axes).contiguous(),
    "permute": lambda array, axes: array.permute(axes).contiguous(),
    "reduce_along": lambda array, axes: array.sum(axes, dtype=torch.float32),
    "max_element_along": lambda array, axes: array.argmax(axes[0]),
    "scan_along": lambda array, axes: array.cumsum(axes[0]),
    "segmented_top_k": lambda array, axes: array.topk(axes[0]).values,
    "segmented_sort": lambda array, axes: array.sort(dim=axes[0], stable=True).values,
}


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


def main() -> None:
    other_data = torch.ones(1 << 26, device="cuda")
    print("primitive,type,extents,axes,contender,median_us")
    for primitive, name, extents, axes in ROWS:
        if primitive not in (sys.argv[1:] or CALLS):
            continue
        # Small whole numbers that cancel, so that every order of a sum gives the same.
        array = torch.randint(0 if name == "u8" else -4, 5, extents, device="cuda", dtype=TYPES[name])
        if primitive.startswith("segmented"):
            array.normal_()
        eager = CALLS[primitive]
        torch.compiler.reset()
        for mode, function in [("eager", eager), ("compiled", torch.compile(eager, dynamic=False))]:
            row = f"{primitive},{name},{'x'.join(map(str, extents))},{' '.join(map(str, axes))},PyTorch {mode}"
            if not torch.equal(function(array, axes), eager(array, axes)):
                raise SystemExit(f"Wrong result: {row}")
            print(f"{row},{median_microseconds(partial(function, array, axes), other_data):.1f}", flush=True)


if __name__ == "__main__":
    main()
