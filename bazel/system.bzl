"""Repositories for the libraries that are installed on this machine, found through pkg-config."""

_BUILD = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "library",
    hdrs = glob(["include/**"], allow_empty = True),
    defines = {defines},
    includes = {includes},
    linkopts = {linkopts},
)
"""

_PROTOC_BUILD = """
exports_files(["protoc"])

filegroup(
    name = "schemas",
    srcs = glob(["google/protobuf/**/*.proto"]),
)
"""

def _pkg_config(ctx, option):
    result = ctx.execute(["pkg-config", option] + ctx.attr.modules)
    if result.return_code != 0:
        remedy = "Install it (on Debian and Ubuntu: {}), or add its folder to PKG_CONFIG_PATH."
        fail(result.stderr + remedy.format(ctx.attr.debian))
    return [word for word in result.stdout.strip().split(" ") if word]

def _values(flags, prefix):
    return [flag.removeprefix(prefix) for flag in flags if flag.startswith(prefix)]

def _system_library_impl(ctx):
    cflags = _pkg_config(ctx, "--cflags")
    libs = _pkg_config(ctx, "--libs")

    # Bazel lets a compiler read only the system's own folders, and files that a rule declares.
    includes = []
    for folder in _values(cflags, "-I"):
        includes.append("include/{}".format(len(includes)))
        ctx.symlink(folder, includes[-1])
    build = _BUILD.format(
        defines = _values(cflags, "-D"),
        includes = includes,
        linkopts = ctx.attr.linkopts + libs + ["-Wl,-rpath," + dir for dir in _values(libs, "-L")],
    )

    if ctx.attr.protoc:
        ctx.symlink(_pkg_config(ctx, "--variable=prefix")[0] + "/bin/protoc", "protoc")
        include_dir = _pkg_config(ctx, "--variable=includedir")[0]
        ctx.symlink(include_dir + "/google/protobuf", "google/protobuf")
        build += _PROTOC_BUILD
    ctx.file("BUILD.bazel", build)

_system_library = repository_rule(
    implementation = _system_library_impl,
    attrs = {
        "debian": attr.string(doc = "The packages to suggest when a module is missing."),
        "linkopts": attr.string_list(doc = "Libraries that pkg-config does not know of."),
        "modules": attr.string_list(doc = "The pkg-config modules that :library stands for."),
        "protoc": attr.bool(doc = "Whether to add :protoc, and protobuf's own :schemas."),
    },
    environ = ["PKG_CONFIG_PATH"],
    local = True,
)

_ABSEIL_PARTS = [
    "flat_hash_map",
    "flat_hash_set",
    "function_ref",
    "node_hash_map",
    "statusor",
    "str_format",
    "strings",
    "time",
]

def eventbus_dependencies():
    """Declares eventbus's dependencies. Each is looked for only when a target needs it."""
    _system_library(
        name = "eventbus_abseil",
        debian = "libabsl-dev",
        modules = ["absl_" + part for part in _ABSEIL_PARTS],
    )
    _system_library(
        name = "eventbus_protobuf",
        debian = "protobuf-compiler, libprotobuf-dev and libprotoc-dev",
        linkopts = ["-lprotoc"],
        modules = ["protobuf"],
        protoc = True,
    )
    _system_library(name = "eventbus_libprotobuf", debian = "libprotobuf-dev", modules = ["protobuf"])
    _system_library(
        name = "eventbus_json",
        debian = "nlohmann-json3-dev",
        modules = ["nlohmann_json"],
    )
    _system_library(name = "eventbus_zlib", debian = "zlib1g-dev", modules = ["zlib"])
    _system_library(name = "eventbus_enet", debian = "libenet-dev", modules = ["libenet"])
    _system_library(name = "eventbus_gtest", debian = "libgmock-dev", modules = ["gmock_main"])
    _system_library(
        name = "eventbus_benchmark",
        debian = "libbenchmark-dev",
        modules = ["benchmark"],
    )

system = module_extension(lambda _: eventbus_dependencies())
