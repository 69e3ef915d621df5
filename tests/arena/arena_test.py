"""Plays the arena example as a user does: with flags, with files, and in a terminal.

Usage: arena_test.py <the program> <its generated catalogue> [unittest option]...

With EVENTBUS_UPDATE=1 in the environment, it rewrites battle.evb, the checked-in catalogue and the
README's graph.
"""

import fcntl
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import tempfile
import termios
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROGRAM = Path(sys.argv.pop(1)).resolve()
CATALOGUE = Path(sys.argv.pop(1))
UPDATE = bool(os.environ.get("EVENTBUS_UPDATE"))
PATIENCE = 120  # Seconds.

# Long enough for every kind of input, and for deaths.
BATTLE = ("--seed", "7", "--ticks", "120")
RECORDING = HERE / "battle.evb"


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_arena(self, *flags):
        return subprocess.run([PROGRAM, *flags], cwd=self.folder, capture_output=True, text=True,
                              timeout=PATIENCE)

    def play(self, *flags):
        result = self.run_arena(*flags)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertRegex(result.stdout, r"\nstate [0-9a-f]{16}\n\Z")
        return result.stdout

    def start(self, *flags, stdout):
        game = subprocess.Popen([PROGRAM, *flags], cwd=self.folder, stdout=stdout,
                                env={**os.environ, "TERM": "xterm-256color"})
        self.addCleanup(game.__exit__, None, None, None)
        self.addCleanup(game.kill)
        return game


def ticks_of(summary):
    return int(re.search(r"after tick (\d+)", summary)[1])


class Arena(InFolder):
    def test_each_seed_and_length_has_its_own_state(self):
        runs = [(seed, ticks) for seed in (0, 1, 2**64 - 1) for ticks in (0, 1, 2)]
        states = {self.play(f"--seed={s}", f"--ticks={t}").split()[-1] for s, t in runs}
        self.assertEqual(len(states), len(runs))

    def test_a_replay_needs_only_its_file(self):
        live = self.play(*BATTLE, "--record", "my bättle.evb")
        self.assertEqual(self.play("--replay", "my bättle.evb"), live)

    def test_a_recording_from_another_build_reaches_the_same_state(self):
        record = ["--record", RECORDING] if UPDATE else []
        live = self.play(*BATTLE, *record)
        self.assertEqual(self.play("--replay", RECORDING), live)

    def test_a_replay_may_stop_early(self):
        self.assertEqual(self.play("--replay", RECORDING, "--ticks=30"),
                         self.play(*BATTLE, "--ticks=30"))

    def test_an_interrupted_battle_replays_as_far_as_it_went(self):
        file = self.folder / "battle.evb"
        game = self.start("--ticks=1000000000", "--record", file, stdout=subprocess.PIPE)
        deadline = time.monotonic() + PATIENCE
        while not file.exists() or file.stat().st_size < 300:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)
        game.send_signal(signal.SIGINT)
        live = game.communicate(timeout=PATIENCE)[0].decode()
        self.assertEqual(game.returncode, 128 + signal.SIGINT)
        self.assertEqual(self.play("--replay", file), live)

    def test_a_file_that_is_cut_short_plays_what_it_has_and_fails(self):
        whole = self.play("--ticks=40", "--record=whole.evb")
        data = (self.folder / "whole.evb").read_bytes()
        for size, lacks_ticks in (len(data) // 2, True), (len(data) - 1, False):
            with self.subTest(size=size):
                (self.folder / "cut.evb").write_bytes(data[:size])
                result = self.run_arena("--replay=cut.evb")
                self.assertEqual(result.returncode, 1)
                self.assertIn("cut.evb: the recording is cut short", result.stderr)
                if lacks_ticks:
                    self.assertIn(ticks_of(result.stdout), range(1, 40))
                else:
                    self.assertEqual(result.stdout, whole)

    def test_a_trace_shows_the_flow_and_changes_nothing(self):
        plain = self.play("--replay", RECORDING, "--ticks=55")
        for name in "trace.json", "trace.log":
            self.assertEqual(self.play("--replay", RECORDING, "--ticks=55", "--trace", name), plain)
        slices = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        names = {entry["name"] for entry in slices}
        for event in ("DoMarch", "DoCast", "OnReinforced", "GetAttack", "DoDamage", "BeforeDamage",
                      "OnDamaged", "OnDied", "DoPlaySound"):
            self.assertIn(f"arena.{event}", names)
        self.assertRegex((self.folder / "trace.log").read_text(),
                         r"arena.DoDamage .*\n.*\n +arena.BeforeDamage ")

    def test_a_mistake_is_named_and_nothing_is_played(self):
        (self.folder / "notes.txt").write_text("These are not the events of a battle.")
        for flags, cause in [
            (["--ticks", "many"], "many"),
            (["--ticks=-1"], "negative"),
            (["--ticks"], "ticks"),
            (["--seed=-1"], "seed"),
            (["--seed="], "seed"),
            (["--speed=2"], "speed"),
            (["battle.evb"], "not a flag"),
            (["--replay=missing.evb"], "missing.evb"),
            (["--replay=notes.txt"], "notes.txt"),
            (["--replay", ROOT / "tests/replay/version1.evb"], "version1.evb"),
            (["--replay", ROOT / "tests/replay/version1.evb"], "another game"),
            *([(["--record=/dev/full"], "/dev/full")] if os.path.exists("/dev/full") else []),
            (["--record=nowhere/battle.evb"], "nowhere/battle.evb"),
            (["--trace=nowhere/trace.json"], "nowhere/trace.json"),
            (["--record=a.evb", "--replay=b.evb"], "not both"),
            (["--record=a.evb", "--trace=./a.evb"], "overwrite"),
        ]:
            with self.subTest(flags=flags):
                result = self.run_arena(*flags)
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertIn(cause, result.stderr)


class ArenaInATerminal(InFolder):
    def watch(self, columns, rows, *flags, interrupt_at=None):
        """Gives the exit code, the frames as lists of rows, and what follows the last."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        modes = termios.tcgetattr(theirs)
        game = self.start(*flags, stdout=theirs)
        seen = b""
        while not re.search(rb"state \w+\r\n", seen[-32:]):
            self.assertTrue(select.select([ours], [], [], PATIENCE)[0])
            seen += os.read(ours, 1 << 16)
            if interrupt_at and interrupt_at in seen:
                game.send_signal(signal.SIGINT)
                interrupt_at = None
        code = game.wait(PATIENCE)
        self.assertEqual(termios.tcgetattr(theirs), modes)
        drawn, summary = seen.decode().split("\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l")
        frames = re.sub(r"\x1b\[[\d;]*m", "", drawn).split("\x1b[1H")[1:]
        return code, [re.split(r"\x1b\[\d+H", f) for f in frames], summary.replace("\r\n", "\n")

    def test_each_tick_fills_the_window_and_the_outcome_is_the_same(self):
        plain = self.play("--ticks=3")
        for columns, rows in (80, 24), (200, 60), (7, 3), (1, 1):
            with self.subTest(columns=columns, rows=rows):
                code, frames, summary = self.watch(columns, rows, "--ticks=3")
                self.assertEqual((code, summary), (0, plain))
                self.assertEqual([list(map(len, f)) for f in frames], 3 * [rows * [columns]])

    def test_the_hud_follows_the_models(self):
        _, frames, summary = self.watch(80, 24, *BATTLE, "--ticks=60")
        shown = re.findall(r"(\w+) +(\d+) standing, (\d+) fallen", "".join(frames[-1]))
        self.assertEqual(shown, re.findall(r"^(Blue|Red) +(\d+) +(\d+)", summary, re.M))
        self.assertNotEqual(shown[0][2], "0")

    def test_ctrl_c_restores_the_terminal(self):
        code, frames, summary = self.watch(80, 24, interrupt_at=b"tick 2/")
        self.assertEqual((code, ticks_of(summary)), (128 + signal.SIGINT, len(frames)))


class ArenaCatalogue(unittest.TestCase):
    def expect(self, path, text):
        if UPDATE:
            path.write_text(text, "utf-8")
        self.assertEqual(path.read_text("utf-8"), text, "run again with EVENTBUS_UPDATE=1")

    def test_the_checked_in_page_is_the_generated_one(self):
        self.expect(ROOT / "examples/arena/catalogue.md", CATALOGUE.read_text("utf-8"))

    def test_the_readme_shows_the_generated_graph(self):
        block = re.compile(r"```mermaid\n.*?```", re.S)
        [graph] = block.findall(CATALOGUE.read_text("utf-8"))
        readme = ROOT / "README.md"
        before, after = block.split(readme.read_text("utf-8"))
        self.expect(readme, before + graph + after)


if __name__ == "__main__":
    unittest.main()
