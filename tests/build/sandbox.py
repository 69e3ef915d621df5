"""A folder outside the checkout, in which a test installs eventbus and builds a project on it."""

import os
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY_DIR = Path(os.environ["EVENTBUS_BINARY_DIR"])
CMAKE = Path(os.environ["CMAKE_COMMAND"])
VERSION = os.environ["EVENTBUS_VERSION"]


class Sandbox(unittest.TestCase):
    """Holds a copy of the game in `source`. Every path has a space and a dot in it."""

    def setUp(self):
        temporary = tempfile.TemporaryDirectory(prefix="event bus.")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name).resolve()
        self.source = shutil.copytree(ROOT / "tests/build/game", self.folder / "game")
        self.binary = self.folder / "out"
        self.prefix = self.folder / "prefix"

    def call(self, *command, fails=False, cwd=None, **environment):
        """Returns what the command printed, on one line if it is an error that CMake wrapped."""
        result = subprocess.run(command, cwd=cwd or self.folder, env=os.environ | environment,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(result.returncode != 0, fails, f"{command}\n{result.stdout}")
        return " ".join(result.stdout.split()) if fails else result.stdout

    def write(self, path, text):
        path = self.source / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))

    def write_project(self, commands):
        head = "cmake_minimum_required(VERSION 3.10)\nproject(game CXX)\n"
        self.write("CMakeLists.txt", head + textwrap.dedent(commands))

    def install(self, binary=BINARY_DIR):
        """Installs in one place and then moves the tree, so nothing can rely on where it was."""
        first = self.folder / "first prefix"
        self.call(CMAKE, "--install", binary, "--prefix", first)
        first.rename(self.prefix)

    def configure(self, *options, source=None, generator="Ninja", fails=False):
        return self.call(CMAKE, "-S", source or self.source, "-B", self.binary, "-G", generator,
                         f"-DCMAKE_PREFIX_PATH={self.prefix}", *options, fails=fails)

    def build(self, jobs=2, fails=False):
        return self.call(CMAKE, "--build", self.binary, "-j", str(jobs), fails=fails)

    def play(self, **environment):
        self.assertEqual(self.call(self.binary / "game", **environment), "damage 8\n")

    def build_and_play(self, *options, **where):
        self.configure(*options, **where)
        self.build()
        self.play()

    def built(self, pattern):
        return sorted(str(path.relative_to(self.binary)) for path in self.binary.glob(pattern))
