"""eventbus_library, which generates and compiles schemas, and eventbus_catalogue."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load(":flags.bzl", "CXX20")

_SchemasInfo = provider(
    "The schemas that a library's dependents may import.",
    fields = {"schemas": "A depset of (import path, File)."},
)

def _merge(targets):
    return [target[_SchemasInfo].schemas for target in targets if _SchemasInfo in target]

def _collect_schemas_impl(_target, ctx):
    targets = getattr(ctx.rule.attr, "srcs", []) + getattr(ctx.rule.attr, "deps", [])
    return [_SchemasInfo(schemas = depset(transitive = _merge(targets)))]

# Looks through C++ libraries for the schemas in them, so that one `deps` serves both languages.
_collect_schemas = aspect(implementation = _collect_schemas_impl, attr_aspects = ["deps"])

def _join(*parts):
    return "/".join([name for part in parts for name in part.split("/") if name not in ("", ".")])

def _import_path(ctx, file):
    path = file.short_path
    if path.startswith("../"):
        path = path.split("/", 2)[2]  # Past the name of another repository.

    strip = ctx.attr.strip_import_prefix
    strip = _join(strip) if strip.startswith("/") else _join(ctx.label.package, strip)
    if strip and not path.startswith(strip + "/"):
        fail("{} is not under strip_import_prefix, which is {}".format(path, strip))
    return _join(ctx.attr.import_prefix, path.removeprefix(strip))

def _built_in(files, folder):
    return [(folder + file.path.rpartition(folder)[2], file) for file in files]

def _proto_path(schema):
    return "--proto_path={}={}".format(schema[0], schema[1].path)

def _run_protoc(ctx, schemas, srcs, options, out_dir, outputs, progress_message):
    """Runs the plugin on `srcs`, which may import `schemas` and the built-in ones."""
    visible = schemas.to_list()
    visible += _built_in(ctx.files._eventbus_schemas, "eventbus/")
    visible += _built_in(ctx.files._protobuf_schemas, "google/protobuf/")

    args = ctx.actions.args()
    args.add(ctx.executable._plugin, format = "--plugin=protoc-gen-eventbus=%s")
    args.add(out_dir, format = "--eventbus_out=%s")
    args.add_all(options, format_each = "--eventbus_opt=%s")
    args.add_all(visible, map_each = _proto_path)
    args.add_all(srcs, uniquify = True)
    ctx.actions.run(
        executable = ctx.executable._protoc,
        arguments = [args],
        inputs = [file for _, file in visible],
        tools = [ctx.executable._plugin],
        outputs = outputs,
        mnemonic = "EventbusGenerate",
        progress_message = progress_message,
    )

def _tool(label):
    return attr.label(default = label, executable = True, allow_files = True, cfg = "exec")

_PROTOC_ATTRS = {
    "_eventbus_schemas": attr.label(default = "//:schemas"),
    "_plugin": _tool(":plugin"),
    "_protobuf_schemas": attr.label(default = ":protobuf_schemas"),
    "_protoc": _tool(":protoc"),
}

def _generate_impl(ctx):
    own = [(_import_path(ctx, file), file) for file in ctx.files.srcs]
    schemas = depset(own, transitive = _merge(ctx.attr.deps))
    stems = [_join(ctx.label.name, path.removesuffix(".proto")) for path, _ in own]
    headers = [ctx.actions.declare_file(stem + ".eventbus.h") for stem in stems]
    sources = [ctx.actions.declare_file(stem + ".eventbus.cc") for stem in stems]
    out_dir = _join(ctx.bin_dir.path, ctx.label.workspace_root, ctx.label.package, ctx.label.name)
    _run_protoc(
        ctx,
        schemas = schemas,
        srcs = ctx.files.srcs,
        options = ctx.attr.options,
        out_dir = out_dir,
        outputs = headers + sources,
        progress_message = "Generating events for %{label}",
    )
    return [
        DefaultInfo(files = depset(sources)),
        OutputGroupInfo(headers = headers),
        _SchemasInfo(schemas = schemas),
    ]

_generate = rule(
    implementation = _generate_impl,
    attrs = _PROTOC_ATTRS | {
        "deps": attr.label_list(aspects = [_collect_schemas]),
        "import_prefix": attr.string(),
        "options": attr.string_list(),
        "srcs": attr.label_list(allow_files = [".proto"], allow_empty = False),
        "strip_import_prefix": attr.string(),
    },
)

def _catalogue_impl(ctx):
    schemas = depset(transitive = _merge(ctx.attr.deps))
    srcs = [file for _, file in schemas.to_list()]
    if not srcs:
        fail("deps holds no eventbus_library")
    out = ctx.outputs.out
    lint = ["lint=" + ctx.attr.lint] if ctx.attr.lint else []
    _run_protoc(
        ctx,
        schemas = schemas,
        srcs = srcs,
        options = ["catalogue=" + out.basename] + lint,
        out_dir = out.dirname,
        outputs = [out],
        progress_message = "Writing the catalogue %{output}",
    )

eventbus_catalogue = rule(
    doc = "Writes one page of Markdown on all the schemas of some libraries.",
    implementation = _catalogue_impl,
    attrs = _PROTOC_ATTRS | {
        "deps": attr.label_list(
            doc = "eventbus_library targets, or any C++ targets that depend on them.",
            aspects = [_collect_schemas],
        ),
        "lint": attr.string(doc = "The severity of the lint.", values = ["", "warning", "error"]),
        "out": attr.output(doc = "The file to write.", mandatory = True),
    },
)

def eventbus_library(
        name,
        srcs,
        deps = [],
        strip_import_prefix = "/",
        import_prefix = "",
        options = [],
        runtime = Label("//:eventbus"),
        copts = [],
        **kwargs):
    """Declares a cc_library of the code that is generated from schemas.

    The schema that others import as "a/b.proto" becomes the header "a/b.eventbus.h".

    Args:
      name: The library's name.
      srcs: The .proto files. Each is imported by its path from the root of the workspace.
      deps: The eventbus_library targets that hold their imports, and C++ libraries that they use.
      strip_import_prefix: A folder to take off those paths: from this package ("." is the package
        itself), or from the root if it starts with "/".
      import_prefix: A folder to put before what is left.
      options: Parameters for the plugin.
      runtime: The library to link: @eventbus//:eventbus, or @eventbus//:eventbus_shared.
      copts: As for cc_library.
      **kwargs: Passed to cc_library.
    """
    generated = name + ".eventbus"
    common = {key: kwargs[key] for key in ("tags", "testonly") if key in kwargs}
    _generate(
        name = generated,
        srcs = srcs,
        deps = deps,
        strip_import_prefix = strip_import_prefix,
        import_prefix = import_prefix,
        options = options,
        **common
    )
    headers = name + ".headers"
    native.filegroup(name = headers, srcs = [generated], output_group = "headers", **common)
    cc_library(
        name = name,
        srcs = [generated],
        hdrs = [headers],
        strip_include_prefix = generated,
        copts = CXX20 + copts,
        deps = deps + [runtime],
        **kwargs
    )
