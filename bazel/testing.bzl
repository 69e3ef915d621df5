"""The rule that this project's tests are declared with."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

def _in_folder_test_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    command = '#!/bin/sh\nroot=$PWD\nmkdir -p {0} && cd {0} && exec "$root/{1}" "$@"\n'
    ctx.actions.write(script, command.format(ctx.attr.folder, ctx.executable.program.short_path))
    return DefaultInfo(executable = script, runfiles = ctx.attr.program.default_runfiles)

_in_folder_test = rule(
    implementation = _in_folder_test_impl,
    attrs = {
        "folder": attr.string(),
        "program": attr.label(executable = True, cfg = "target"),
    },
    test = True,
)

def eventbus_test(name, srcs, deps, **kwargs):
    """Declares a GoogleTest program that runs in the folder of its first source, as under CTest."""
    program = name + ".bin"
    deps = deps + [Label("//tests:support")]
    cc_binary(name = program, testonly = True, srcs = srcs, deps = deps, **kwargs)
    folder = "{}/{}".format(native.package_name(), srcs[0]).rpartition("/")[0]
    _in_folder_test(name = name, size = "small", folder = folder, program = program)
