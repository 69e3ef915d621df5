workspace(name = "eventbus")

load("//bazel:system.bzl", "eventbus_dependencies")

eventbus_dependencies()
