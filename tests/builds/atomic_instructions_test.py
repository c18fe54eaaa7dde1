"""Reads in the machine code for sm_90 which atomics gpuprim uses. Arguments: nvcc, cuobjdump, the include folder."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

NVCC, CUOBJDUMP, INCLUDE = (sys.argv.pop(1) for _ in range(3))
SWAP = "CAS"

# Type, operator, and the instruction's operation in global and in shared memory.
CASES = [
    ("int", "std::plus<>", "ADD", "ADD"),
    ("int", "std::minus<>", "ADD", "ADD"),
    ("int", "gpuprim::minimum<>", "MIN.S32", "MIN.S32"),
    ("unsigned", "gpuprim::maximum<>", "MAX", "MAX"),
    ("unsigned", "std::bit_and<>", "AND", "AND"),
    ("unsigned", "std::bit_or<unsigned>", "OR", "OR"),
    ("unsigned", "std::bit_xor<>", "XOR", "XOR"),
    ("float", "gpuprim::exchange", "EXCH", "EXCH"),
    ("unsigned", "gpuprim::wrapping_increment", "INC", "INC"),
    ("unsigned", "gpuprim::wrapping_decrement", "DEC", "DEC"),
    ("double", "gpuprim::exchange", "EXCH.64", "EXCH.64"),
    # Shared memory has no instruction for these.
    ("long", "std::plus<>", "ADD.64", SWAP),
    ("long", "gpuprim::maximum<>", "MAX.S64", SWAP),
    ("unsigned long", "std::bit_xor<>", "XOR.64", SWAP),
    ("float", "std::plus<>", "ADD.F32", SWAP),
    ("double", "std::minus<>", "ADD.F64", SWAP),
    # No memory has one for these.
    ("float", "gpuprim::minimum<>", SWAP, SWAP),
    ("double", "gpuprim::maximum<>", SWAP, SWAP),
    ("int", "std::multiplies<>", SWAP, SWAP),
    ("__half", "std::plus<>", SWAP, SWAP),
    ("char", "std::plus<>", SWAP, SWAP),
]

KERNELS = """
extern "C" __global__ void global_{0}({1}* p) {{ p[1] = gpuprim::atomic_update(p + threadIdx.x, p[2], {2}{{}}); }}
extern "C" __global__ void shared_{0}({1}* p) {{
  __shared__ {1} cells[32];
  p[1] = gpuprim::atomic_update(cells + threadIdx.x, p[2], {2}{{}});
}}
"""


def atomics_by_kernel():
    source = "#include <gpuprim/parts.cuh>\n#include <functional>\n"
    source += "".join(KERNELS.format(index, *case) for index, case in enumerate(CASES))
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "kernels.cu").write_text(source)
        subprocess.run([NVCC, "-arch=sm_90", "-cubin", "-I", INCLUDE, "kernels.cu"], cwd=folder, check=True)
        code = subprocess.check_output([CUOBJDUMP, "-sass", "kernels.cubin"], cwd=folder, text=True)
    return {part.split()[0]: re.findall(r"\b(?:ATOM|RED)[\w.]*", part) for part in code.split("Function : ")[1:]}


class AtomicInstructionsTest(unittest.TestCase):
    def test_one_instruction_where_there_is_one_and_else_swaps(self):
        found = atomics_by_kernel()
        for index, (name, operator, *operations) in enumerate(CASES):
            for memory, operation in zip(["global", "shared"], operations, strict=True):
                atomics = found[f"{memory}_{index}"]
                with self.subTest(f"{operator} on {name} in {memory} memory", atomics=atomics):
                    self.assertTrue(any(f".{operation}" in atomic for atomic in atomics))
                    if operation != SWAP:
                        self.assertEqual(len(atomics), 1)


if __name__ == "__main__":
    unittest.main()
