"""Keeps README.md and docs/ true to the code.

A fence of C++, proto or CMake follows a line `<!-- snippet: path/from/root -->`, and its lines
stand in that file, together and in order. Indentation and blank lines do not count, and a line
that is only `// ...` or `# ...` stands for any number of lines. A name such as `Suite.TestName` is
a test that exists, and a relative link leads to a file.
"""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPILED = {"c", "c++", "cc", "cpp", "cxx", "h", "proto", "protobuf", "cmake", "starlark"}
FENCE = re.compile(
    r"(?:<!-- snippet: (?P<path>.+?) -->\s*\n)?"
    r"^[ ]*(?P<fence>```+|~~~+)[ ]*(?P<language>\S*).*\n(?P<code>(?:.*\n)*?)[ ]*(?P=fence)",
    re.MULTILINE,
)


def read(path):
    return path.read_text(encoding="utf-8-sig")


def bare_lines(text):
    return "".join(f"\n{line.strip()}\n" for line in text.splitlines() if line.strip())


def is_excerpt(code, source):
    rest = bare_lines(source)
    parts = [part for part in re.split(r"\n(?://|#) \.\.\.\n", bare_lines(code)) if part]
    for part in parts:
        _, found, rest = rest.partition(part)
        if not found:
            return False
    return bool(parts)


def snippet_faults(page):
    for fence in FENCE.finditer(page):
        path = fence["path"]
        line = page.count("\n", 0, fence.start("fence")) + 1
        if path is None:
            if fence["language"].lower() in COMPILED:
                yield f"line {line}: this code needs a <!-- snippet: path --> line before it"
        elif not (ROOT / path).is_file():
            yield f"line {line}: there is no file {path}"
        elif not is_excerpt(fence["code"], read(ROOT / path)):
            yield f"line {line}: this code is not an excerpt of {path}"


def existing_tests():
    names = set()
    for path in ROOT.glob("tests/**/*.cc"):
        text = read(path)
        names.update(re.findall(r"^(?:TYPED_)?TEST(?:_[FP])?\(\s*(\w+),\s*(\w+)", text, re.M))
        names.update(("MustNotCompile", n) for n in re.findall(r"^#ifdef CASE_(\w+)", text, re.M))
    for path in ROOT.glob("tests/**/*.py"):
        for suite, body in re.findall(r"^class (\w+)(.*?)(?=^\S|\Z)", read(path), re.M | re.S):
            names.update((suite, name) for name in re.findall(r"def (test_\w+)", body))
    return names


def unknown_tests(page, tests):
    suites = {suite for suite, _ in tests}
    for suite, name in re.findall(r"`([A-Z]\w*)\.([A-Z]\w*|test_\w+)`", page):
        # A test's name is a sentence. One word after an unknown suite is a schema's nested type.
        is_sentence = re.search(r"[a-z][A-Z0-9_]|^A[A-Z][a-z]", name)
        if (suite in suites or is_sentence) and (suite, name) not in tests:
            yield f"{suite}.{name}"


def broken_links(page, folder):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page))
    for target in re.findall(r"\]\(([^)#:\s]+)(?:#[^)]*)?\)", prose):
        if not (folder / target).exists():
            yield target


class Docs(unittest.TestCase):
    def expect_none(self, find):
        pages = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]
        self.assertTrue(pages)
        faults = [f"{page.relative_to(ROOT)}: {fault}" for page in pages for fault in find(page)]
        if faults:
            self.fail("\n" + "\n".join(faults))

    def test_every_snippet_is_an_excerpt(self):
        self.expect_none(lambda page: snippet_faults(read(page)))

    def test_every_named_test_exists(self):
        tests = existing_tests()
        self.expect_none(lambda page: unknown_tests(read(page), tests))

    def test_every_link_leads_to_a_file(self):
        self.expect_none(lambda page: broken_links(read(page), page.parent))


class Checker(unittest.TestCase):
    def test_an_excerpt_is_whole_lines_together_and_in_order(self):
        source = "a;\n\n  b;\nc;\n"
        for code in ("a;\nb;", "  b;\n\nc;", "a;\n// ...\nc;"):
            self.assertTrue(is_excerpt(code, source), code)
        for code in ("a;\nc;", "b", "c;\n// ...\na;", "// ...", ""):
            self.assertFalse(is_excerpt(code, source), code)

    def test_finds_each_fault_of_a_snippet(self):
        page = (
            "```sh\nls\n```\n"
            "```cpp\nint x;\n```\n"
            "<!-- snippet: nowhere.cc -->\n```cpp\nint x;\n```\n"
            "<!-- snippet: CMakeLists.txt -->\n```cmake\nnonsense()\n```\n"
        )
        lines = [fault.split(":")[0] for fault in snippet_faults(page)]
        self.assertEqual(lines, ["line 4", "line 8", "line 12"])

    def test_finds_unknown_tests_and_broken_links(self):
        page = "`Bus.SendsAtOnce` `Bus.Gone` `Buss.SendsAtOnce` `Outer.Inner` [a](cmake) [b](no.md)"
        unknown = unknown_tests(page, {("Bus", "SendsAtOnce")})
        self.assertEqual(list(unknown), ["Bus.Gone", "Buss.SendsAtOnce"])
        self.assertEqual(list(broken_links(page, ROOT)), ["no.md"])


if __name__ == "__main__":
    unittest.main()
