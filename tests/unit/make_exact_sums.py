"""Writes exact_sums.hpp: sums by exact rational arithmetic, each rounded once. Run it from the project's root."""

import random
import struct
from fractions import Fraction
from pathlib import Path

# The bits of each type's exponent and fraction.
FORMATS = {"half": (5, 10), "bfloat16": (8, 7), "float": (8, 23), "double": (11, 52)}


def value_of(bits, exponent_bits, fraction_bits):
    sign = -1 if bits >> (exponent_bits + fraction_bits) else 1
    exponent = bits >> fraction_bits & (1 << exponent_bits) - 1
    mantissa = bits % (1 << fraction_bits) + (1 << fraction_bits if exponent else 0)
    return sign * mantissa * Fraction(2) ** (max(exponent, 1) - (1 << exponent_bits - 1) + 1 - fraction_bits)


def nearest(total, exponent_bits, fraction_bits):
    """By bisection, as the bits of positive numbers rise with them. Infinity counts as the next power of two."""
    low, high = 0, (1 << exponent_bits) - 1 << fraction_bits
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if value_of(middle, exponent_bits, fraction_bits) <= abs(total) else (low, middle)
    best = min(low, high, key=lambda bits: (abs(value_of(bits, exponent_bits, fraction_bits) - abs(total)), bits % 2))
    return best | (1 << exponent_bits + fraction_bits if total < 0 else 0)


def cases(exponent_bits, fraction_bits):
    top = (1 << exponent_bits) - 1
    sign = 1 << exponent_bits + fraction_bits
    largest = (top << fraction_bits) - 1

    def number(least, most):
        return (
            random.choice([0, sign]) | random.randint(least, most) << fraction_bits | random.getrandbits(fraction_bits)
        )

    yield [largest, largest, largest | sign, 1, largest | sign]  # overflow on the way
    yield [largest, top - 2 - fraction_bits << fraction_bits]  # a tie that overflows
    yield [largest, top - 2 - fraction_bits << fraction_bits, 1 | sign]
    for _ in range(3):
        exponent = random.randint(fraction_bits + 2, top - 2)
        big, half_step = number(exponent, exponent), exponent - fraction_bits - 1 << fraction_bits
        yield from ([big, half_step], [big ^ 1, half_step], [big, half_step, 1], [big, half_step, 1 | sign])
        cancelled = [number(0, top - 1) for _ in range(2)]
        yield cancelled + [number(0, exponent)] + [bits ^ sign for bits in cancelled]
        yield [number(0, 1) for _ in range(4)]  # subnormal
        yield [number(exponent - fraction_bits, exponent) for _ in range(5)]


def table(name, layout):
    rows = ""
    for numbers in cases(*layout):
        total = nearest(sum(value_of(bits, *layout) for bits in numbers), *layout)
        rows += "{{" + ", ".join(map(hex, numbers)) + "}, " + hex(total) + "},\n"
    return f"inline std::vector<exact_answer> exact_{name}_sums() {{ return {{\n{rows}}}; }}\n\n"


random.seed(1)
assert value_of(struct.unpack("Q", struct.pack("d", -0.1))[0], *FORMATS["double"]) == Fraction(-0.1)
Path("tests/unit/exact_sums.hpp").write_text(
    "// Written by make_exact_sums.py.\n#pragma once\n\n#include <cstdint>\n#include <vector>\n\nnamespace test {\n\n"
    "// Numbers are given by their bits.\n"
    "struct exact_answer {\nstd::vector<std::uint64_t> numbers;\nstd::uint64_t sum;\n};\n\n"
    + "".join(table(name, layout) for name, layout in FORMATS.items())
    + "} // namespace test\n"
)
