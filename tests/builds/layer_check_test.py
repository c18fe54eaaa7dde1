"""Plants one fault at a time in the headers, which scripts/check_layers.py must report. Argument: the project."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(sys.argv.pop(1))
ONCE = "#pragma once\n"

# The header, a piece of it, what replaces that, and what the check must say.
FAULTS = [
    ("device/warp.cuh", ONCE, ONCE + "#include <gpuprim/runtime/call.cuh>\n", "may not include runtime/call.cuh"),
    ("select/by_scan.cuh", ONCE, ONCE + "#include <gpuprim/scan/naive.cuh>\n", "may not include scan/naive.cuh"),
    ("select/by_scan.cuh", "detail::run_scan", "detail::scan_by_warps", "an internal of another part"),
    ("scan/warp_shuffle.cuh", "#include <gpuprim/device/maybe.cuh>\n", "", "uses maybe"),
    ("single_pass/tuning.cuh", "#include <gpuprim/device/thread.cuh>\n", "", "uses block_index"),
    ("custom_policy/strategy.cuh", "#include <gpuprim/custom_policy/functions.cuh>\n", "", "uses own_call_count"),
    ("scan/naive.cuh", ONCE, ONCE + "#include <gpuprim/device/block.cuh>\n", "uses nothing of it"),
    ("reduce.cuh", "#include <gpuprim/reduce/naive.cuh>\n", "", "does not include its strategy"),
    ("reduce.cuh", "= default_plus", "= detail::plus", "shows detail::"),
    ("scan.cuh", "/// ", "// ", "has no contract"),
    ("select/dispatch.cuh", "copy_selected(", "copy_if(", "has a second copy_if"),
]


def findings_in(folder):
    result = subprocess.run(
        [sys.executable, PROJECT / "scripts/check_layers.py", folder], capture_output=True, text=True
    )
    return result.stderr if result.returncode != 0 else ""


class LayerCheckTest(unittest.TestCase):
    def test_the_library_is_clean(self):
        self.assertEqual(findings_in(PROJECT / "include/gpuprim"), "")

    def test_each_fault_is_reported(self):
        for header, right, wrong, message in FAULTS:
            with self.subTest(message), tempfile.TemporaryDirectory() as folder:
                path = shutil.copytree(PROJECT / "include/gpuprim", Path(folder) / "gpuprim") / header
                path.write_text(path.read_text().replace(right, wrong))
                self.assertRegex(findings_in(Path(folder) / "gpuprim"), f"{header}: .*{message}")


if __name__ == "__main__":
    unittest.main()
