"""Stands in for buildozer under scripts/bazel: Bazel's own module names this extension."""

buildozer_binary = module_extension(lambda _: None)
