"""Times nvcc on a file with one reduce call, for gpuprim, Thrust and CUB. Prints the best of three runs."""

import subprocess
import tempfile
import time
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"
PROGRAMS = {
    "gpuprim": "#include <gpuprim/reduce.cuh>\nfloat sum(float* x, int n) { return gpuprim::reduce(x, x + n); }",
    "Thrust": "#include <thrust/execution_policy.h>\n#include <thrust/reduce.h>\n"
    "float sum(float* x, int n) { return thrust::reduce(thrust::device, x, x + n); }",
    "CUB": "#include <cub/device/device_reduce.cuh>\n"
    "void sum(void* s, size_t b, float* x, float* y, int n) { cub::DeviceReduce::Sum(s, b, x, y, n); }",
}


def seconds_to_compile(source: Path) -> float:
    start = time.perf_counter()
    subprocess.run(["nvcc", "-O3", "-arch=sm_90", f"-I{INCLUDE}", "-c", source], cwd=source.parent, check=True)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "sum.cu"
        for name, program in PROGRAMS.items():
            source.write_text(program + "\n")
            print(f"{name:8} {min(seconds_to_compile(source) for _ in range(3)):.1f} s")


if __name__ == "__main__":
    main()
