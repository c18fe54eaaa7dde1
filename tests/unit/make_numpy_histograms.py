"""Prints numpy_histograms.hpp: what numpy.histogram gives for samples on and beside its own edges.

python3 tests/unit/make_numpy_histograms.py | clang-format --assume-filename=x.hpp > tests/unit/numpy_histograms.hpp
"""

import numpy as np

RANGES = [
    (10, 0.9, 1.1),
    (7, -1.0, 1.0),
    (3, 0.1, 0.7),
    (11, -273.15, 5778.0),
    (9, 1e15, 1e15 + 7),
    (6, -3e-300, 5e-300),
]

HEADER = """\
// Written by make_numpy_histograms.py, with NumPy {version}.
#pragma once

#include <vector>

struct numpy_histogram {{
  double lower;
  double upper;
  std::vector<double> samples;
  std::vector<int> counts;
}};

inline std::vector<numpy_histogram> numpy_histograms() {{
  return {{{rows}}};
}}"""


def row(count: int, lower: float, upper: float) -> str:
    edges = np.linspace(lower, upper, count + 1)
    samples = np.concatenate([np.nextafter(edges, -np.inf), edges, edges[::2], np.nextafter(edges[::3], np.inf)])
    counts, _ = np.histogram(samples, bins=count, range=(lower, upper))
    sample_text = ", ".join(repr(float(sample)) for sample in samples)
    return f"{{{lower!r}, {upper!r}, {{{sample_text}}}, {{{', '.join(map(str, counts))}}}}}"


if __name__ == "__main__":
    print(HEADER.format(version=np.__version__, rows=", ".join(row(*bounds) for bounds in RANGES)))
