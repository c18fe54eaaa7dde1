"""Turns the cpp blocks of the manual into one program: snippets.py <docs folder> <source to write>.

A block with a line that starts a declaration stands as it is. Any other becomes a function, which the program calls.
A cuda block is quoted from the header that the comment above it names, and must match that.
"""

import re
import sys
from pathlib import Path

HEADERS = ["gpuprim/gpuprim.cuh", "cuda/std/mdspan", "thrust/device_vector.h", "cassert", "iostream"]
DECLARATION = re.compile(r"^(struct|template|__global__|void|#include)\b", re.MULTILINE)
INCLUDE = re.compile(r"^#include .*", re.MULTILINE)
QUOTATION = re.compile(r"^(?:<!-- (\S+) -->\n)?```cuda\n(.*?)^```", re.MULTILINE | re.DOTALL)


def check_quotations(page, headers):
    for header, quoted in QUOTATION.findall(page.read_text()):
        source = " ".join((headers / header).read_text().split()) if header else ""
        for piece in re.split(r"^ *// \.\.\.$", quoted, flags=re.MULTILINE):
            if " ".join(piece.split()) not in source:
                raise SystemExit(f"{page} quotes code that is not in {header or 'any named header'}:\n{piece}")


def program_of(folder):
    includes = [f"#include <{header}>" for header in HEADERS]
    code, calls = [], []
    for number, page in enumerate(sorted(folder.rglob("*.md"))):
        check_quotations(page, folder.parent / "include/gpuprim")
        text = page.read_text()
        code.append(f"namespace page_{number} {{")
        for block in re.finditer(r"^```cpp\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, block.start()) + 2
            includes += INCLUDE.findall(block[1])
            body = f'#line {line} "{page}"\n{INCLUDE.sub("", block[1])}'
            if DECLARATION.search(block[1]):
                code.append(body)
            else:
                code.append(f"void line_{line}() {{\n{body}}}")
                calls.append(f"page_{number}::line_{line}();")
        code.append("}")
    if not calls:
        raise SystemExit(f"{folder} has no snippets")
    return "\n".join(["#undef NDEBUG", *includes, *code, "int main() {", *calls, "}\n"])


Path(sys.argv[2]).write_text(program_of(Path(sys.argv[1])))
