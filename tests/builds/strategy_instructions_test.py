"""Reads in each named policy's PTX that it uses its own mechanism, and none of the others'.

Each call is compiled alone, so all the kernels that it can launch are judged, whatever their names.
Arguments: nvcc, the include folder.
"""

import re
import subprocess
import sys
import tempfile
import unittest
from functools import cache
from pathlib import Path

NVCC, INCLUDE = (sys.argv.pop(1) for _ in range(2))
POLICIES = ["naive", "shared_memory", "warp_shuffle"]

INSTRUCTIONS = {
    "global atomic": r"\b(atom|red)\.global",
    "shared atomic": r"\b(atom|red)\.shared",
    "shared memory": r"\b(ld|st)\.shared",
    "barrier": r"\bbar(rier)?\.(sync|red)",
    "shuffle": r"\b(shfl|redux)\.sync",
    "match": r"\bmatch\.any",
}
STAGED = {"shared memory", "barrier"}

# All that each call's PTX has of those instructions, under each of POLICIES.
EXPECTED = {
    "TRANSFORM_STRUCTS": [set(), STAGED, {"shuffle"}],
    "REDUCE": [{"global atomic"}, STAGED | {"global atomic"}, {"shuffle", "global atomic"}],
    "REDUCE_WITHOUT_ATOMIC": [set(), STAGED, {"shuffle"}],
    "SCAN": [set(), STAGED, {"shuffle"}],
    "HISTOGRAM": [{"global atomic"}, STAGED | {"shared atomic", "global atomic"}, {"match", "global atomic"}],
    "TRANSPOSE": [set(), STAGED, {"shuffle"}],
    "UNORDERED_COPY_IF": [{"global atomic"}, STAGED | {"shared atomic", "global atomic"}, {"shuffle", "global atomic"}],
}


@cache
def instructions_in(call, policy):
    source = Path(__file__).with_name("one_call.cu")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "call.ptx"
        subprocess.run(
            [NVCC, "-arch=sm_90", "-ptx", "-I", INCLUDE, f"-D{call}", f"-DPOLICY={policy}", source, "-o", output],
            check=True,
        )
        ptx = output.read_text()
    assert ".entry" in ptx
    return {name for name, pattern in INSTRUCTIONS.items() if re.search(pattern, ptx)}


class StrategyInstructionsTest(unittest.TestCase):
    def test_each_policy_has_its_own_instructions_and_no_others(self):
        for call, expected in EXPECTED.items():
            for policy, instructions in zip(POLICIES, expected, strict=True):
                with self.subTest(f"{call} under {policy}"):
                    self.assertEqual(instructions_in(call, policy), instructions)

    def test_a_policy_that_ran_the_kernel_of_another_would_fail(self):
        for call, expected in EXPECTED.items():
            with self.subTest(call):
                self.assertEqual(len({frozenset(instructions) for instructions in expected}), len(POLICIES))
        # The tuned transform and transpose use shared_memory's kernels on purpose.
        for call in ["REDUCE", "SCAN", "HISTOGRAM", "UNORDERED_COPY_IF"]:
            with self.subTest(f"{call} under tuned"):
                self.assertNotIn(instructions_in(call, "tuned"), EXPECTED[call])

    def test_a_transform_of_floats_has_nothing_to_shuffle_as_the_guide_says(self):
        self.assertEqual(instructions_in("TRANSFORM_FLOATS", "warp_shuffle"), set())


if __name__ == "__main__":
    unittest.main()
