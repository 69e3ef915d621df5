"""Checks that each misuse in a file of cases is refused, with its message.

Usage: run_cases.py <cases.cc> <GNU|Clang> <compiler> [<flag>...]

A case is a block of this form, where the message is a regular expression:

    #ifdef CASE_PostingACollector  // error: cannot be posted
    ...the misuse...
    #else
    ...the nearest thing that is right...
    #endif

With `warning:`, the case must compile and warn. With no case selected, the file is the control: it
must compile in silence. The file's #include lines are precompiled, so that a case costs little.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CASE = re.compile(r"^#ifdef CASE_(\w+)(?:\s+// (error|warning): (.+))?", re.MULTILINE)

# Without these the compiler quotes the source, and a case would match its own comment.
NO_QUOTES = {"GNU": "-fno-diagnostics-show-caret", "Clang": "-fno-caret-diagnostics"}


def run(command):
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"})


def precompile(source, compiler, folder):
    """Returns the flags that use the result."""
    header = Path(folder, "includes.h")
    header.write_text("".join(re.findall(r"^#include .*\n", source, re.MULTILINE)))
    subprocess.run([*compiler, "-x", "c++-header", header, "-o", f"{header}.gch"], check=True)
    return ["-include", header]


def find_fault(result, severity, message):
    if severity is None:
        return "the case does not say what to expect"
    if (result.returncode == 0) != (severity == "warning"):
        return "it compiled" if result.returncode == 0 else "it did not compile"
    # The first diagnostic is the one that a user reads.
    first = re.search(rf": {severity}: (.*)", result.stderr)
    if not first or not re.search(message, first[1]):
        return f'the first {severity} does not say "{message}"'
    return None


def main(path, family, *compiler):
    source = Path(path).read_text(encoding="utf-8")
    cases = [match.groups() for match in CASE.finditer(source)]
    compiler = [*compiler, NO_QUOTES[family.removeprefix("Apple")]]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        check = [*compiler, *precompile(source, compiler, folder), "-fsyntax-only", path]
        subprocess.run([*check, "-Werror"], check=True)
        for name, severity, message in cases:
            result = run([*check, f"-DCASE_{name}"])
            if fault := find_fault(result, severity, message):
                failures += 1
                print(f"MustNotCompile.{name}: {fault}\n{result.stderr}")
    print(f"{len(cases) - failures} passed, {failures} failed")
    return 1 if failures or not cases else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
