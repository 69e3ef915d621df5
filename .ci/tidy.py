"""Runs clang-tidy on source files, a folder at a time.

Usage: tidy.py <build folder> <jobs> <file>...

Most of clang-tidy's time goes on the headers that every file shares, so the files of a folder are
pasted into one unit. Pasting, unlike #include, keeps the checks that look only at the main file. A
file whose names clash with an earlier one's moves to another unit.
"""

import bisect
import itertools
import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIG = Path(__file__).resolve().parents[1] / ".clang-tidy"
FILES_PER_UNIT = 16

# Any #undef makes readability-duplicate-include start afresh.
SEPARATOR = "#undef EVENTBUS_NEXT_FILE\n"


def read_flags(build):
    """Maps each file of the build to its include folders and definitions."""
    flags = {}
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        files = [entry["file"]]
        if "/Unity/" in entry["file"]:
            files = re.findall(r'#include "(.*)"', Path(entry["file"]).read_text())
        for file in files:
            flags[Path(file).resolve()] = [w for w in words if re.match("-[DI]|-isystem", w)]
    return flags


class Unit:
    """Source files pasted into the file `path`."""

    def __init__(self, path, files, flags):
        texts = [file.read_text() + SEPARATOR for file in files]
        path.write_text("".join(texts))
        self.path = path
        self.files = files
        self.starts = [0, *itertools.accumulate(text.count("\n") for text in texts)]
        every_flag = dict.fromkeys(flag for file in files for flag in flags[file])
        self.flags = ["-std=c++20", "-w", f"-iquote{files[0].parent}", *every_flag]
        self.location = re.escape(str(path)) + r":(\d+)"

    def origin(self, line):
        index = bisect.bisect_left(self.starts, int(line)) - 1
        return self.files[index], int(line) - self.starts[index]

    def tidy(self):
        """Returns the findings, located in the original files, and the files that clash."""
        result = run("clang-tidy-22", "--quiet", f"--config-file={CONFIG}", self.path, "--",
                     "-ferror-limit=0", *self.flags)
        if result.returncode == 0:
            return "", set()
        if len(self.files) > 1 and "[clang-diagnostic-error]" in result.stdout:
            lines = re.findall(self.location + r":.*\[clang-diagnostic-error]", result.stdout)
            clashing = {self.origin(line)[0] for line in lines} - {self.files[0]}
            return "", clashing or {self.files[-1]}
        # The line numbers in the margin of quoted code are the unit's.
        report = re.sub(r"(?m)^ *\d* \|", "  |", result.stdout) or f"{self.files} failed\n"
        return re.sub(self.location, lambda match: "%s:%d" % self.origin(match[1]), report), set()


def run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def check(files, flags):
    report = ""
    with tempfile.TemporaryDirectory() as folder:
        while files:
            chosen, clashing = files[:FILES_PER_UNIT], True
            while clashing:
                findings, clashing = Unit(Path(folder, "unit.cc"), chosen, flags).tidy()
                chosen = [file for file in chosen if file not in clashing]
            report += findings
            files = [file for file in files if file not in chosen]
    return report


def main(build, jobs, *names):
    flags = read_flags(build)
    folders = {}
    for file in (Path(name).resolve() for name in names):
        if file not in flags:
            sys.exit(f"{file} is in no target, so it cannot be checked")
        # Two programs always clash.
        is_program = re.search(r"^int main\(", file.read_text(), re.MULTILINE)
        folders.setdefault(file if is_program else file.parent, []).append(file)

    largest_first = sorted(folders.values(), key=len, reverse=True)
    with ThreadPoolExecutor(int(jobs)) as pool:
        report = "".join(pool.map(lambda files: check(files, flags), largest_first))
    print(report or f"clang-tidy found nothing in {len(names)} files")
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
