"""Times the plugin and the compiler, and prints rows for the benchmarks' table.

Usage: build_times.py <protoc-gen-eventbus> [<EnTT's include folder>]
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMPILE = [os.environ.get("CXX", "c++"), "-std=c++20", "-O2", "-DNDEBUG", "-c"]


def cpu_seconds(*command):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, check=True)
    return used() - before


def repeat(count, line):
    return "".join(line.replace("#", str(i)) + "\n" for i in range(count))


def generate(plugin, count):
    Path("many.proto").write_text(
        'syntax = "proto3";\nimport "eventbus/options.proto";\n'
        + repeat(count, "message E# { option (eventbus.event).kind = TRIGGER; int32 n = 1; }")
    )
    return cpu_seconds("protoc", f"--plugin=protoc-gen-eventbus={plugin}", "--eventbus_out=.",
                       "-I.", f"-I{ROOT}/proto", "many.proto")


def compile_ours(plugin):
    generate(plugin, 200)
    Path("ours.cc").write_text(
        '#include "many.eventbus.h"\n'
        + repeat(200, "void Use#(eventbus::Bus& bus, int& sum) {"
                 " E#::Subscribe(bus, [&sum](const E#& e) { sum += e.n(); }).Detach();"
                 " E#::Send(bus, {.n = 1}); }")
    )
    return [cpu_seconds(*COMPILE, f"-I{ROOT}/include", f) for f in ("ours.cc", "many.eventbus.cc")]


def compile_entt(include):
    Path("peer.cc").write_text(
        "#include <entt/signal/dispatcher.hpp>\n"
        + repeat(200, "struct E# { int n; }; void Add#(int& sum, const E#& e) { sum += e.n; }"
                 " void Use#(entt::dispatcher& bus, int& sum) {"
                 " bus.sink<E#>().connect<&Add#>(sum); bus.trigger(E#{1}); }")
    )
    return cpu_seconds(*COMPILE, f"-I{include}", "peer.cc")


def row(name, ours, peer=None, targets=()):
    cells = [f"`{name}`", f"{ours:.2f} s"]
    if peer:
        cells += ["EnTT", f"{peer:.2f} s", f"{peer / ours:.2f}×"]
        cells += [f"{target}×{' missed' * (peer / ours < target)}" for target in targets]
    print("| " + " | ".join(cells + [""] * (7 - len(cells))) + " |", flush=True)


def main(plugin, entt=None):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        file, tables = compile_ours(plugin)
        peer = entt and compile_entt(entt)
        row("compile_200", file, peer, targets=(2, 4))
        row("compile_200/with its tables", file + tables, peer)
        row("generate_1000", statistics.median(generate(plugin, 1000) for _ in range(9)))


if __name__ == "__main__":
    main(*sys.argv[1:])
