"""Checks the structure of include/gpuprim, which docs/architecture.md describes.

- A header includes only its own part of the library and the layers below.
- An algorithm uses another only through that one's public header and its run_ functions.
- A header includes the header of each name that it uses, and no internal header that it does not use.
- An entry point includes its strategies directly.
- A public function has a contract, and no detail:: in its signature.
- No internal function that takes a policy has a public one's name: a user's unqualified call would find both.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# From the bottom up. A part is a folder, the public header of that name, or both.
FOUNDATIONS = [
    ["version"],
    ["base"],
    ["error", "types"],
    ["iterators", "operators"],
    ["functions", "policy"],
    ["device", "traits"],
    ["runtime"],
    ["single_pass", "up_to"],
]
SHARED_INSIDES = ["heads", "ordering"]  # these have no public header
ALGORITHMS = [
    ["transform", "reduce", "scan"],
    ["histogram", "transpose"],
    SHARED_INSIDES,
    ["segmented", "by_key", "sort", "merge", "search", "elementwise"],
    ["axes", "select"],
]
# These add strategies to the algorithms, or gather them, and so may see inside.
EXTENSIONS = [["parts", "custom_policy", "compare", "distributed"], ["gpuprim"], ["thrust"]]

LEVEL = {part: level for level, layer in enumerate(FOUNDATIONS + ALGORITHMS + EXTENSIONS) for part in layer}
ALGORITHM_PARTS = {part for layer in ALGORITHMS for part in layer}
STRATEGY_FILE = re.compile(r"naive|shared_memory|warp_shuffle|tuned\w*|host")

# clang-format starts every declaration in a namespace at the left margin.
DEFINITION = re.compile(
    r"""^(?: \#define\ (\w+)
           | (?:struct|class|enum\ class)\ (?:__attribute__\(\(.*\)\)\ )?(\w+)(?:\ [:{]|\ final)
           | using\ (\w+)\ =
           | (?:inline\ )?constexpr\ [^=(]*?(\w+)(?:\ =|\{)
           | inline\ [^=(\n]*?(\w+)\{
           | (?!template|static_assert|namespace|using)[\w\[][^=(;{\n]*?
             (?<![\w:])(?!__|operator|decltype|sizeof)(\w+)\( )""",
    re.MULTILINE | re.VERBOSE,
)
FORWARD_DECLARATION = re.compile(r"^(?:struct|class) (\w+);", re.MULTILINE)
QUALIFIED = re.compile(r"\bdetail::(\w+)")
UNQUALIFIED = re.compile(r"(?<![\w.])(?<!::)(?<!->)(\w+)")
# A variable or a member may share its name with something in another header. It is declared after a type.
TYPE_END = r"\b(?!(?:return|else|const|typename|namespace|case|new)\b)\w+|\S[>*]|[^\s&]&&?|\* const|\.\.\."
DECLARED = re.compile(rf"(?:{TYPE_END})\s+(\w+)(?= ?[=,;:(){{\[])")
MEMBER_TYPE = re.compile(r"(?:using|struct|constexpr \w+) (\w+)")
TEMPLATE_OR_SCOPE = re.compile(r"(?<![\w.])(?<!::)(\w+)(?:<|::)")
TAKES_POLICY = re.compile(r"(\w+)\(\s*const Policy&")
EXPORT = re.compile(r"^#include <gpuprim/(.*)> +// exported", re.MULTILINE)


@dataclass
class Header:
    path: str
    text: str

    def __post_init__(self) -> None:
        self.part = re.split(r"[/.]", self.path)[0]
        self.is_public = "/" not in self.path
        self.includes = set(re.findall(r"^#include <gpuprim/(.*)>", self.text, re.MULTILINE))
        code = re.sub(r'//.*|/\*.*?\*/|^#include.*|"(\\.|[^"\\\n])*"', "", self.text, flags=re.MULTILINE)
        self.exports = set(EXPORT.findall(self.text))
        self.policy_calls = set(TAKES_POLICY.findall(code))
        self.defines = {"".join(groups) for groups in DEFINITION.findall(code)}
        templates = set(TEMPLATE_OR_SCOPE.findall(code)) - set(MEMBER_TYPE.findall(code))
        declared = set(DECLARED.findall(code)) - templates
        own = self.defines | set(FORWARD_DECLARATION.findall(code))
        self.uses = set(QUALIFIED.findall(code)) | (set(UNQUALIFIED.findall(code)) - declared)
        self.needs = self.uses - own


def may_see_inside(user: Header, other: Header) -> bool:
    is_algorithm_with_entry = other.part in ALGORITHM_PARTS and other.part not in SHARED_INSIDES
    return user.part == other.part or user.part not in ALGORITHM_PARTS or not is_algorithm_with_entry


def may_include(user: Header, other: Header) -> bool:
    is_below = LEVEL[other.part] < LEVEL[user.part]
    return user.part == other.part or (is_below and (other.is_public or may_see_inside(user, other)))


def missing_includes(header: Header, library: dict[str, Header]) -> Iterator[tuple[str, set[str]]]:
    """Each name whose header is not included, with the headers that would do."""
    for name in sorted(header.needs):
        owners = [
            other
            for other in library.values()
            if other is not header and name in other.defines and LEVEL[other.part] <= LEVEL[header.part]
        ]
        offers = {other.path for other in owners if may_include(header, other)}
        if name.startswith("run_"):
            offers |= {f"{other.part}.cuh" for other in owners if other.part != header.part}
        if owners and not offers & header.includes:
            yield name, offers


def unused_includes(header: Header, library: dict[str, Header]) -> set[str]:
    internal = {path for path in header.includes if not library[path].is_public} - header.exports
    return set() if header.is_public else {path for path in internal if not library[path].defines & header.uses}


def public_declarations(header: Header) -> Iterator[str]:
    """The paragraphs outside namespace detail that declare a function, up to its body."""
    text = re.sub(
        r"^namespace (gpuprim::)?detail \{.*?^\} // namespace (gpuprim::)?detail", "", header.text, flags=re.M | re.S
    )
    for paragraph in text.split("\n\n"):
        if re.search(
            r"^(?!//|#|static_assert|using|GPUPRIM_|.*\) -> |inline \w+::)[\w\[:].*\w\(", paragraph, re.MULTILINE
        ):
            yield re.split(r"\) (?:const )?\{|\)\s+: ", paragraph)[0]


def findings(header: Header, library: dict[str, Header]) -> Iterator[str]:
    for path in sorted(header.includes):
        if not may_include(header, library[path]):
            yield f"may not include {path}"
    for name, offers in missing_includes(header, library):
        yield (
            f"uses {name}: include {' or '.join(sorted(offers))}"
            if offers
            else f"uses {name}, an internal of another part"
        )
    for path in sorted(unused_includes(header, library)):
        yield f"includes {path}, but uses nothing of it"
    for other in library.values():
        is_own_strategy = other.part == header.part and STRATEGY_FILE.fullmatch(Path(other.path).stem)
        if header.is_public and is_own_strategy and other.path not in header.includes:
            yield f"does not include its strategy {other.path}"
        if other.is_public and not header.is_public:
            for name in sorted(header.policy_calls & other.policy_calls):
                yield f"has a second {name}, beside that of {other.path}"
    for declaration in public_declarations(header):
        signature = " ".join(re.sub(r"^(//|#).*", "", declaration, flags=re.MULTILINE).split())
        if "///" not in declaration:
            yield f"has no contract above {signature}"
        if "detail::" in signature:
            yield f"shows detail:: in {signature}"


def read_library(folder: Path) -> dict[str, Header]:
    headers = [Header(path.relative_to(folder).as_posix(), path.read_text()) for path in sorted(folder.rglob("*.cuh"))]
    library = {header.path: header for header in headers}
    for header in headers:
        header.defines.update(*(library[path].defines for path in header.exports))
    return library


def main(folder: Path) -> None:
    library = read_library(folder)
    problems = [f"{path}: has no layer in {Path(__file__).name}" for path in library if library[path].part not in LEVEL]
    problems += [
        f"{path}: includes {other}, which does not exist"
        for path in library
        for other in library[path].includes - set(library)
    ]
    problems = problems or [f"{path}: {finding}" for path in library for finding in findings(library[path], library)]
    if problems:
        raise SystemExit("\n".join(problems))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
