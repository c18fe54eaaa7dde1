"""Writes numpy_axes.hpp: what NumPy gives along the axes of one small array. Run it from the project's root."""

from itertools import combinations, permutations
from pathlib import Path

import numpy as np

ARRAY = np.random.default_rng(1).integers(-4, 5, (2, 3, 4))


def braces(numbers):
    return "{" + ", ".join(str(number) for number in np.ravel(numbers)) + "}"


def table(name, answer, choices):
    rows = "".join(f"{{{braces(axes)}, {braces(answer(axes))}}},\n" for axes in choices)
    return f"inline std::vector<numpy_answer> numpy_{name}() {{ return {{\n{rows}}}; }}\n\n"


ONE_AXIS = range(-3, 3)
Path("tests/unit/numpy_axes.hpp").write_text(
    "// Written by make_numpy_axes.py.\n#pragma once\n\n#include <array>\n#include <vector>\n\nnamespace test {\n\n"
    "struct numpy_answer {\nstd::vector<int> axes;\nstd::vector<int> values;\n};\n\n"
    f"inline constexpr std::array numpy_array{braces(ARRAY)}; // 2 x 3 x 4\n\n"
    + table("sums", ARRAY.sum, [axes for count in range(4) for axes in combinations((0, -2, 2), count)])
    + table("argmins", ARRAY.argmin, ONE_AXIS)
    + table("argmaxes", ARRAY.argmax, ONE_AXIS)
    + table("cumsums", ARRAY.cumsum, ONE_AXIS)
    + table("transposes", ARRAY.transpose, permutations((0, 1, -1)))
    + "} // namespace test\n"
)
