"""Writes a header that traps every function name in the library: make_traps.py <include folder> <header to write>.

Each trap is an error as soon as overload resolution considers it, whether or not it would win.
"""

import re
import sys
from pathlib import Path

KEYWORDS = """alignas alignof asm catch const_cast constexpr decltype defined else explicit for if int bool double float
    long noexcept operator reinterpret_cast return sizeof static_assert static_cast switch template this throw unsigned
    void volatile while const char new delete"""
# The standard library calls this one unqualified on purpose.
CUSTOMISABLE = "swap"

TRAP = """template <class... Arguments> __host__ __device__ typename sprung<Arguments...>::type {0}(Arguments&&...);
template <auto, class... Arguments> __host__ __device__ typename sprung<Arguments...>::type {0}(Arguments&&...);
"""
HEADER = """#pragma once
namespace trapped {{
template <class... Arguments> struct sprung {{
  static_assert(sizeof...(Arguments) > 1000, "an unqualified call has found a function in the user's namespace");
}};
{}
inline constexpr int trap_count = {};
}}
"""


def function_names(folder):
    code = "".join(path.read_text() for path in folder.rglob("*.cuh"))
    code = re.sub(r'//.*|^#.*|"(\\.|[^"\\\n])*"', "", code, flags=re.MULTILINE)
    return sorted(set(re.findall(r"\b([a-z]\w*)\s*[(<]", code)) - set(KEYWORDS.split()) - {CUSTOMISABLE})


names = function_names(Path(sys.argv[1]))
guarded = "".join(f"#ifndef {name}\n{TRAP.format(name)}#endif\n" for name in names)
Path(sys.argv[2]).write_text(HEADER.format(guarded, len(names)))
