"""The comparison tool as its users meet it. Usage: compare_test.py <the tool's program> <the lab's>"""

import csv
import gzip
import os
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

TOOL = sys.argv.pop(1)
LAB = sys.argv.pop(1)
os.environ["GPUPRIM_PYTHON"] = sys.executable
os.environ.pop("PYTHONUNBUFFERED", None)  # as on most machines
PLOT_LAB = Path(__file__).parents[2] / "bench" / "plot_lab.py"
ON_GPU = os.environ.get("CUDA_VISIBLE_DEVICES") != ""
PRIMITIVES = ["transform", "reduce", "scan", "histogram", "transpose"]
POLICIES = ["naive", "shared_memory", "warp_shuffle", "tuned", "host"] if ON_GPU else ["host"]


class CompareTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.random = np.random.default_rng(1)

    def run_tool(self, *arguments):
        return subprocess.run(
            [TOOL, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True, timeout=300
        )

    def rows(self, *arguments):
        result = self.run_tool(*arguments, "--csv", "rows.csv")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertEqual("No GPU" in result.stdout, not ON_GPU)
        with (self.folder / "rows.csv").open() as file:
            rows = list(csv.DictReader(file))
        self.assertEqual({row["result"] for row in rows} - {"right"}, set())
        return rows

    def assert_refused(self, cause, *arguments):
        result = self.run_tool(*arguments)
        self.assertEqual(result.returncode, 2, result.stdout)
        self.assertIn(cause, result.stderr)

    def save(self, array, version=None):
        path = self.folder / "data.npy"
        with path.open("wb") as file:
            np.lib.format.write_array(file, np.asanyarray(array), version)
        return path

    def test_every_primitive_has_a_row_for_each_policy_and_thrust(self):
        rows = self.rows("--size", "5000")
        for primitive in PRIMITIVES:
            names = [row["contender"] for row in rows if row["primitive"] == primitive]
            self.assertEqual(names[: len(POLICIES) + 1], [*POLICIES, "Thrust"])
        self.assertTrue(all(float(row["median_us"]) > 0 and float(row["vs_peer"]) > 0 for row in rows))

    def test_all_adds_the_derived_algorithms(self):
        for options in [
            ["--size", 30000],
            ["--shape", "151x151", "--segments", "mixed", "--keep", 0, "--channels", 4, "--distribution", "skewed"],
            ["--shape", "5x900", "--segments", "equal", "--length", 7, "--keep", 100, "--batch", 3, "--channels", 2],
        ]:
            rows = [row for row in self.rows("all", *options) if row["contender"] in POLICIES]
            self.assertEqual(len({row["primitive"] for row in rows}) * len(POLICIES), len(rows))
            self.assertEqual(len(rows), 45 * len(POLICIES))

    def test_the_sorts_take_a_file(self):
        keys = self.random.normal(size=5000).astype("f4")
        keys[::7], keys[::11], keys[::13] = 0.0, -0.0, -np.nan
        rows = self.rows("sort", "segmented_sort", "top_k", "nth_value", "--top", 600, "--input", self.save(keys))
        self.assertEqual({row["result"] for row in rows}, {"right"})
        self.assertEqual({row["top"] for row in rows if row["primitive"] == "top_k"}, {"600"})
        self.assert_refused("only 5000 elements", "top_k", "--top", 5001, "--input", "data.npy")

    def test_an_array_has_any_rank(self):
        row = self.rows("reduce_along", "--shape", "5x6x7x8", "--axes", "-1,1", "--type", "f16")[0]
        self.assertEqual((row["size"], row["extents"], row["axes"]), ("1680", "5x6x7x8", "3 1"))
        row = self.rows("permute", "--input", self.save(self.random.integers(0, 256, (9, 11, 4), "u1")))[0]
        self.assertEqual((row["extents"], row["axes"]), ("9x11x4", "2 1 0"))
        self.assert_refused("repeated or not among the 2", "reduce_along", "--shape", "5x6", "--axes", "2")
        self.assert_refused("but scan_along takes 1", "scan_along", "--shape", "5x6", "--axes", "0,1")

    def test_an_image_has_its_channels_last(self):
        row = self.rows("image_histogram", "--input", self.save(self.random.integers(0, 256, (9, 11, 4), "u1")))[0]
        self.assertEqual((row["size"], row["channels"]), ("396", "4"))
        self.assert_refused("do not divide into 5", "image_histogram", "--input", "data.npy", "--channels", 5)

    def test_a_shape_is_followed_or_doubted(self):
        def row_of(shape, *arguments):
            return self.rows(*arguments, "--input", self.save(np.zeros(shape, "u1")))[0]

        self.assertEqual(row_of((48, 64), "image_histogram")["channels"], "1")
        self.assertEqual(row_of((2, 48, 64, 3), "image_histogram")["channels"], "3")
        for shape in [(8, 10, 1000), (2, 4, 10, 1000)]:
            row = row_of(shape, "transpose", "--batch", 8)
            self.assertEqual((row["rows"], row["cols"]), ("10", "1000"))
        self.assert_refused("needs both keys and values", "reduce_by_bin", "--input", "data.npy")
        self.assert_refused("makes its own data", "scan_up_to", "--input", "data.npy")
        self.assert_refused("does not start with a batch of 5", "transpose", "--batch", 5, "--input", "data.npy")
        planar = self.save(np.zeros((3, 48, 64), "u1"))
        self.assert_refused("channels first", "image_histogram", "--input", planar)
        self.assert_refused("channels first", "image_histogram", "--input", planar, "--channels", 3)

    def test_an_archive_gives_its_one_array_or_the_named_one(self):
        np.savez(self.folder / "one.npz", np.ones((3, 5), "f4"))
        np.savez_compressed(self.folder / "two.npz", small=np.ones(7, "i2"), large=np.ones(900))
        for argument, expected in [("one.npz", ("f32", "15")), ("two.npz:small", ("i16", "7"))]:
            row = self.rows("reduce", "--input", argument)[0]
            self.assertEqual((row["type"], row["size"]), expected)
        self.assert_refused("holds small, large; choose one", "--input", "two.npz")
        self.assert_refused("no array named medium", "--input", "two.npz:medium")
        self.assert_refused("overwrite the input", "--input", "two.npz:small", "--csv", "two.npz")
        (self.folder / "cut.npz").write_bytes((self.folder / "one.npz").read_bytes()[:-30])
        self.assert_refused("cannot be read", "--input", "cut.npz", "--type", "u8")

    def test_a_picture_gives_its_pixels(self):
        colour = Image.fromarray(self.random.integers(0, 256, (6, 10, 3), "u1"))
        for name, picture, expected in [
            ("a.png", colour, ("u8", "180")),
            ("a.jpg", colour, ("u8", "180")),
            ("palette.gif", colour.quantize(), ("u8", "180")),
            ("grey.bmp", colour.convert("L"), ("u8", "60")),
            ("grey.pgm", colour.convert("L"), ("u8", "60")),
            ("deep.png", Image.fromarray(np.full((6, 10), 60000, "u2")), ("u16", "60")),
            ("real.tif", colour.convert("F"), ("f32", "60")),
        ]:
            with self.subTest(name):
                picture.save(self.folder / name)
                row = self.rows("transpose", "--input", (self.folder / name).rename(self.folder / "nameless"))[0]
                self.assertEqual((row["type"], row["size"], row["rows"]), (*expected, "6"))
        colour.save(self.folder / "a.png")
        (self.folder / "a.png").write_bytes((self.folder / "a.png").read_bytes()[:100])
        self.assert_refused("truncated", "--input", "a.png", "--type", "u8")

    def test_text_and_containers_are_raw_only_on_request(self):
        with zipfile.ZipFile(self.folder / "data", "w") as archive:
            archive.writestr("model/data.pkl", "")
        for contents, kind in [
            ((self.folder / "data").read_bytes(), "zip archive"),
            (b"1.5,2\r\n3,4\r\n", "text"),
            ("1\t2\n".encode("utf-16"), "text"),
            (gzip.compress(bytes(100)), "gzip"),
            (b"\x89HDF\r\n\x1a\n" + bytes(100), "HDF5"),
        ]:
            (self.folder / "data").write_bytes(contents)
            self.assert_refused(kind, "--input", "data", "--type", "u8")
            self.assert_refused("np.save(", "--input", "data", "--type", "u8")
            self.assertEqual(
                int(self.rows("reduce", "--input", "data", "--type", "u8", "--raw")[0]["size"]), len(contents)
            )
        for contents in [b"A" * 64, bytes(range(256)), b"BM" + bytes(range(1, 63))]:
            (self.folder / "data").write_bytes(contents)
            self.assertEqual(int(self.rows("reduce", "--input", "data", "--type", "u8")[0]["size"]), len(contents))

    def test_a_run_needs_only_its_own_units(self):
        lister = Path(TOOL).with_name("list_units")
        units = subprocess.check_output([lister, "scan", "histogram", "copy_if", "--size", "10"], text=True)
        self.assertEqual(units.split(), ["scan.f32", "histogram.u8", "selection"])

    def test_csv_keeps_its_columns(self):
        columns = "primitive type size rows cols bins data variant contender result runs median_us spread gb_per_s"
        columns += " limit limit_gb_per_s share_of_limit vs_peer batch channels segments length keep"
        self.assertLessEqual(set(columns.split()), set(self.rows("reduce", "--size", "10")[0]))

    def test_every_type_and_distribution(self):
        names = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "f32", "f64"]
        for index, name in enumerate(names):
            distribution = ["uniform", "constant", "skewed"][index % 3]
            with self.subTest(name):
                rows = self.rows("--type", name, "--shape", "301x97", "--bins", 100, "--distribution", distribution)
                self.assertEqual({(row["type"], row["data"]) for row in rows}, {(name, distribution)})

    def test_sizes_in_every_spelling(self):
        for text, size in [
            ("1000", 1000),
            ("1e3", 1000),
            ("2^10", 1024),
            ("3K", 3072),
            ("1.5k", 1536),
            ("1M", 1 << 20),
        ]:
            self.assertEqual(int(self.rows("reduce", "--size", text, "--policy", "host")[0]["size"]), size)

    def test_policy_selects_rows(self):
        names = {row["contender"] for row in self.rows("scan", "--size", "10", "--policy", "tuned,naive")}
        self.assertEqual(names - {"Thrust", "CUB"}, {"tuned", "naive"} if ON_GPU else {"host"})

    def test_npy_versions_orders_and_ranks(self):
        values = self.random.normal(100, 50, (6, 35, 11))
        cases = [
            (values.astype("<f4"), (1, 0), "f32", 6),
            (values.astype(">f8"), (2, 0), "f64", 6),
            (np.asfortranarray(values.astype(">i2")), (3, 0), "i16", 6),
            (values.astype("f2").ravel(), None, "f16", 42),
            (values[0] > 100, None, "u8", 35),
            (np.array([0, 2**64 - 1, 5], "u8"), None, "u64", 1),
            (np.array([np.nan, np.inf, -1, 0.5], "f4"), None, "f32", 2),
            (np.int64(-7), None, "i64", 1),
        ]
        for array, version, name, matrix_rows in cases:
            with self.subTest(name):
                last = self.rows("--input", self.save(array, version))[-1]
                self.assertEqual((last["type"], last["size"], last["rows"]), (name, str(array.size), str(matrix_rows)))

    def test_empty_and_raw_files(self):
        self.assertEqual(self.rows("--input", self.save(np.zeros((0, 4)))), [])
        np.arange(600, dtype="i4").tofile(self.folder / "a, b.bin")
        row = self.rows("transpose", "--input", "a, b.bin", "--type", "i32", "--shape", "3x200")[0]
        self.assertEqual((row["data"], row["rows"], row["cols"]), ("a, b.bin", "3", "200"))

    def test_bad_files_name_their_cause(self):
        path = self.save(np.arange(100, dtype="f4"))
        whole = path.read_bytes()
        self.assert_refused("holds f32, but --type says i32", "--input", path, "--type", "i32")
        self.assert_refused("holds 100 elements", "--input", path, "--shape", "3x3")
        self.assert_refused("overwrite the input", "--input", path, "--csv", path)
        for damaged, cause in [
            (whole[:-1], "truncated: the header claims shape (100,)"),
            (whole[:40], "truncated: the file ends inside"),
            (whole[:3], "not a .npy file"),
            (whole.replace(b"(100,), }" + b" " * 24, b"(99999999999999,99999999999999),}"), "the header claims"),
            (whole.replace(b"(100,)", b"(-10,)"), "not a tuple of sizes"),
            (whole.replace(b"shape", b"shade"), "has no shape"),
            (whole[:6] + b"\x09" + whole[7:], "format version 9"),
        ]:
            path.write_bytes(damaged)
            self.assert_refused(cause, "--input", path)
        for dtype in ["c8", "U3", "M8[s]", [("a", "i4")]]:
            self.assert_refused("unsupported dtype", "--input", self.save(np.zeros(2, dtype)))

        (self.folder / "raw").write_bytes(b"12345")
        self.assert_refused("--type must say", "--input", "raw")
        self.assert_refused("not a whole number of f32", "--input", "raw", "--type", "f32")
        self.assert_refused("No such file", "--input", "missing.npy")
        self.assert_refused("directory", "--input", ".")

    def test_bad_arguments_leave_the_csv_alone(self):
        (self.folder / "old.csv").write_text("kept")
        for cause, *arguments in [
            ("choose from transform", "shuffle"),
            ("choose from naive", "--policy", "fast"),
            ("unknown option --colour", "--colour"),
            ("--size needs a value", "--size"),
            ("not a whole number", "--size", "1.5"),
            ("not a whole number", "--size", "-4"),
            ("is too large", "--size", "2^99"),
            ("too large for", "--size", "1e13"),
            ("not rows and columns", "--shape", "12"),
            ("--bins must be", "--bins", "0"),
            ("--keep must be", "--keep", "101"),
            ("timed on f32 only", "copy_if", "--type", "u8"),
            ("not both", "--size", "4", "--shape", "2x2"),
            ("which was not given", "--seed", "3"),
            ("draws its own workloads", "--survey", "--bins", "3"),
            ("--seed must be", "--survey", "--seed", "2^32"),
            ("cannot be written", "--csv", "missing/rows.csv"),
        ]:
            self.assert_refused(cause, "--csv", "old.csv", *arguments)
        self.assertEqual((self.folder / "old.csv").read_text(), "kept")

    def test_explain_counts_what_each_strategy_does(self):
        if not ON_GPU:
            self.assert_refused("--explain needs a GPU", "--explain")
            return
        rows = {row["contender"]: row for row in self.rows("transpose", "--shape", "512x512", "--explain")}
        self.assertEqual((rows["naive"]["sectors_per_load"], rows["naive"]["sectors_per_store"]), ("4.0", "32.0"))
        self.assertEqual((rows["shared_memory"]["sectors_per_store"], rows["shared_memory"]["kernels"]), ("4.0", "1"))
        self.assertEqual(rows["host"]["kernels"], "")

    def test_explain_gives_a_sort_its_keys_and_not_its_last_result(self):
        arguments = ["sort", "--type", "u32", "--size", "2^18", "--policy", "tuned", "--explain"]
        if not ON_GPU:
            self.assert_refused("--explain needs a GPU", *arguments)
            return
        rows = {row["contender"]: row for row in self.rows(*arguments)}
        # Keys that are in order are only read. Random ones meet in the banks as they are ranked.
        self.assertGreater(float(rows["tuned"]["bank_conflicts"]), 2**18 / 8)

    def test_lab_checks_its_results_and_draws_them(self):
        def run_lab(*arguments):
            return subprocess.run([LAB, "lab.csv", *arguments], cwd=self.folder, capture_output=True, text=True)

        self.assertIn("choose from coalescing", run_lab("sorting").stderr)
        result = run_lab("--small")
        if not ON_GPU:
            self.assertIn("needs a GPU", result.stderr)
            return
        self.assertEqual(result.returncode, 0, result.stderr)
        subprocess.run([sys.executable, PLOT_LAB, "lab.csv", "."], cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(len(list(self.folder.glob("*.png"))), 8)


if __name__ == "__main__":
    unittest.main()
