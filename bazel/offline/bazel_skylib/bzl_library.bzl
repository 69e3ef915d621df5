"""Stands in for bazel_skylib under scripts/bazel: Bazel's own packages load this name."""

def bzl_library(**_):
    pass
