"""Draws the benchmarks' table as a bar chart of ratios, and prints the SVG.

Usage: chart.py <the Markdown table that scripts/bench prints>
"""

import math
import sys
from html import escape
from pathlib import Path
from typing import NamedTuple, Optional

WIDTH, LABELS, TOP, STEP = 760, 210, 64, 19
TICKS = [1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16, 32, 64]
BASELINES = {"a plain store", "a bus never traced"}  # These do none of the work.
STYLE = """text { font: 12px sans-serif; fill: #24292f } .name { font-family: monospace }
.grid { stroke: #d8dee4 } .even, .goal { stroke: #24292f } .goal { stroke-width: 2 }
.won { fill: #4c9be8 } .lost { fill: #e8894c }"""


class Row(NamedTuple):
    name: str
    ratio: float
    goal: Optional[float]


def read_rows(table):
    """Gives the rows that have a peer. Of a row's two styles of listener, it keeps the slower."""
    rows = {}
    for line in table.splitlines()[2:]:
        name, _, peer, _, ratio, _, goal = (cell.strip(" `") for cell in line.split("|")[1:8])
        if not ratio or peer in BASELINES:
            continue
        name = name.removesuffix("/methods").removesuffix("/lambdas")
        row = Row(name, float(ratio.rstrip("×")), float(goal.partition("×")[0]) if goal else None)
        rows[name] = min(row, rows.get(name, row), key=lambda each: each.ratio)
    return list(rows.values())


def x_of(ratio):
    share = math.log(max(ratio, TICKS[0]) / TICKS[0], TICKS[-1] / TICKS[0])
    return round(LABELS + 30 + share * (WIDTH - LABELS - 60), 1)


def line(kind, x, top, bottom):
    return f'<line class="{kind}" x1="{x}" x2="{x}" y1="{top}" y2="{bottom}"/>'


def text(words, x, y, anchor="start", kind=""):
    return f'<text class="{kind}" x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def draw_row(row, y):
    won = row.ratio >= 1
    left, right = sorted((x_of(1), x_of(row.ratio)))
    yield text(row.name, LABELS, y + 11, "end", "name")
    yield (f'<rect class="{"won" if won else "lost"}" x="{left}" y="{y}" '
           f'width="{right - left:.1f}" height="14"/>')
    yield text(f"{row.ratio:.2f}×", x_of(1) + (-5 if won else 5), y + 11, "end" if won else "start")
    if row.goal:
        yield line("goal", x_of(row.goal), y - 1, y + 15)


def draw(rows):
    bottom = TOP + STEP * len(rows)
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 12}">'
    yield f'<style>{STYLE}</style><rect width="100%" height="100%" fill="#fff"/>'
    yield text("The peer's time over ours: right of 1× we are faster. A tick marks the goal.",
               WIDTH / 2, 24, "middle")
    for tick in TICKS:
        yield line("even" if tick == 1 else "grid", x_of(tick), TOP - 8, bottom)
        yield text(f"{tick:g}×", x_of(tick), TOP - 14, "middle")
    for index, row in enumerate(rows):
        yield from draw_row(row, TOP + STEP * index)
    yield "</svg>"


if __name__ == "__main__":
    print("\n".join(draw(read_rows(Path(sys.argv[1]).read_text(encoding="utf-8")))))
