"""Compiler and linker flags, in each compiler's spelling."""

def _by_compiler(msvc, others):
    return select({Label(":msvc"): msvc, "//conditions:default": others})

CXX20 = _by_compiler(["/std:c++20", "/utf-8"], ["-std=c++20"])
EXCEPTIONS = _by_compiler([], ["-fexceptions"])
HIDDEN = _by_compiler([], ["-fvisibility=hidden", "-fvisibility-inlines-hidden"]) + select({
    Label(":gcc"): ["-fno-gnu-unique"],  # Or a module that links the runtime could never unload.
    "//conditions:default": [],
})
THREADS = _by_compiler([], ["-pthread"])
