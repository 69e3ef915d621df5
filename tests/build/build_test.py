"""Uses eventbus as another CMake project would. CTest runs it, and names the build to use."""

import os
import re
import shlex
import shutil
import unittest

from sandbox import BINARY_DIR, CMAKE, ROOT, VERSION, Sandbox

PLUGIN = BINARY_DIR / "bin/protoc-gen-eventbus"


class Installed(Sandbox):
    def test_works_after_the_tree_is_moved(self):
        self.install()
        self.assertTrue((self.prefix / "bin/protoc-gen-eventbus").is_file())
        self.assertTrue((self.prefix / "include/eventbus/options.proto").is_file())
        for path in [*self.prefix.glob("**/*.cmake"), *self.prefix.glob("**/*.pc")]:
            for stale in (ROOT, BINARY_DIR, self.folder):
                self.assertNotRegex(path.read_text(), rf"[\"=; ]{re.escape(str(stale))}/", path)
        self.build_and_play()

    def test_refuses_another_version(self):
        self.install()
        self.write_project("find_package(eventbus 0.0 REQUIRED)")
        self.assertIn(f"version: {VERSION}", self.configure(fails=True))

    def test_works_with_pkg_config_and_protoc_alone(self):
        self.install()
        [module] = self.prefix.glob("**/eventbus.pc")
        # pkg-config cannot be relied on to quote a space, so it is given a path that has none.
        search = f"{module.parent.relative_to(self.folder)}:{os.environ.get('PKG_CONFIG_PATH', '')}"
        flags = self.call("pkg-config", "--cflags", "--libs", "eventbus", PKG_CONFIG_PATH=search)

        self.binary.mkdir()
        self.call("protoc", "-Igame/schemas", "-Iprefix/include", "--eventbus_out=out",
                  "combat.proto", "shared/element.proto",
                  PATH=f"{self.prefix}/bin:{os.environ['PATH']}")
        self.call(os.environ["CXX"], "-std=c++20", "-Iout", "game/main.cc", "-o", "out/game",
                  *self.binary.glob("**/*.cc"), *shlex.split(f"{os.environ['CXXFLAGS']} {flags}"))
        self.play(LD_LIBRARY_PATH=str(module.parents[1]))

    def test_works_from_the_cpack_archive(self):
        self.call(CMAKE.with_name("cpack"), "--config", BINARY_DIR / "CPackConfig.cmake", "-B", ".")
        [archive] = self.folder.glob(f"eventbus-{VERSION}-*.tar.gz")
        self.call(CMAKE, "-E", "tar", "xf", archive)
        (self.folder / archive.name.removesuffix(".tar.gz")).rename(self.prefix)
        self.build_and_play()


class Fetched(Sandbox):
    def test_builds_from_a_git_url(self):
        origin = shutil.copytree(ROOT, self.folder / "origin", ignore=self.not_needed)
        git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@localhost"]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--no-gpg-sign", "--message=Copy the working tree")

        self.configure(f"-DEVENTBUS_URL=file://{origin}", source=self.source / "fetched")
        self.call(CMAKE, "--build", self.binary, "-j", "2", "--target", "game")
        self.play()

    @staticmethod
    def not_needed(folder, names):
        needed = {"CMakeLists.txt", "cmake", "codegen", "include", "proto", "src"}
        return set(names) - needed if folder == str(ROOT) else set()

    def test_a_subdirectory_leaves_its_parent_alone(self):
        self.write_project(f'add_subdirectory("{ROOT}" eventbus)')
        self.configure()
        settings = (self.binary / "CMakeCache.txt").read_text().splitlines()
        for option in ("BUILD_TESTS", "BUILD_EXAMPLES", "BUILD_BENCH", "INSTALL", "WERROR"):
            self.assertIn(f"EVENTBUS_{option}:BOOL=OFF", settings)
        self.assertIn("CMAKE_BUILD_TYPE:STRING=", settings)


class Cross(Sandbox):
    # Naming a system makes any build a cross build, and this one's results can still be run.
    CROSS = ("-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_DISABLE_FIND_PACKAGE_Protobuf=ON")
    HOST_PLUGIN = f"-DEVENTBUS_HOST_PLUGIN={PLUGIN}"

    def test_builds_only_the_runtime_with_a_host_plugin(self):
        self.configure(*self.CROSS, self.HOST_PLUGIN, "-DBUILD_SHARED_LIBS=ON",
                       "-DEVENTBUS_BUILD_TESTS=OFF", "-DEVENTBUS_BUILD_EXAMPLES=OFF",
                       "-DCMAKE_BUILD_TYPE=None", source=ROOT)
        self.build()
        self.assertEqual(self.built("**/protoc-gen-eventbus*"), [])
        self.install(self.binary)
        self.check_shared_library()

        shutil.rmtree(self.binary)
        self.assertIn("Set EVENTBUS_HOST_PLUGIN", self.configure(*self.CROSS, fails=True))
        self.build_and_play(self.HOST_PLUGIN, "-DCMAKE_DISABLE_FIND_PACKAGE_absl=ON")

    def check_shared_library(self):
        [library] = self.prefix.glob("**/libeventbus.so")
        dynamic = self.call("readelf", "--dynamic", library)
        self.assertIn(f"[libeventbus.so.{VERSION.rpartition('.')[0]}]", dynamic)
        self.assertNotIn("libproto", dynamic)

        exported = self.call("nm", "--demangle", "--defined-only", "--dynamic", library)
        self.assertRegex(exported, " T eventbus::")
        self.assertNotRegex(exported, " [A-Zu] absl::| T (?!eventbus::)")


class Regeneration(Sandbox):
    def rebuild_after_touching(self, *paths):
        """Returns the headers and catalogues that the build wrote again."""
        outputs = [*self.binary.glob("**/*.eventbus.h"), self.binary / "events.md"]
        before = {path: path.stat().st_mtime_ns for path in outputs}
        for path in paths:
            path.touch()
        output = self.build()
        written = sorted(path.name for path in before if path.stat().st_mtime_ns != before[path])
        self.assertEqual(bool(re.search("Generating|Building", output)), bool(written), output)
        return written

    def check(self, generator):
        self.install()
        self.build_and_play(generator=generator)
        every = ["combat.eventbus.h", "element.eventbus.h", "events.md"]
        schemas = self.source / "schemas"
        self.assertEqual(self.rebuild_after_touching(), [])
        self.assertEqual(self.rebuild_after_touching(schemas / "combat.proto"), every[::2])
        self.assertEqual(self.rebuild_after_touching(schemas / "shared/element.proto"), every)
        self.assertEqual(self.rebuild_after_touching(self.prefix / "bin" / PLUGIN.name), every)
        self.assertEqual(self.rebuild_after_touching(), [])

    def test_ninja_runs_only_what_a_change_needs(self):
        self.check("Ninja")

    def test_make_runs_only_what_a_change_needs(self):
        self.check("Unix Makefiles")


class Layout(Sandbox):
    def setUp(self):
        super().setUp()
        self.install()

    def write_project(self, commands):
        super().write_project("find_package(eventbus REQUIRED)\n" + commands)

    def test_the_output_path_follows_the_import_path(self):
        schemas = ["a b/c.v1.proto", "x.y/z.proto", "../far/net/ping.proto", "../lone/one.proto"]
        for number, schema in enumerate(schemas):
            self.write(schema, f'syntax = "proto3"; message Message{number} {{}}')
        self.write_project(f"""
            add_library(events STATIC)
            eventbus_generate(TARGET events IMPORT_DIRS ../far PROTOS "{';'.join(schemas)}")
            target_link_libraries(events eventbus::eventbus)""")
        self.configure()
        self.build()
        stems = ["a b/c.v1", "net/ping", "one", "x.y/z"]
        expected = [f"events.eventbus/{stem}.eventbus.h" for stem in stems]
        self.assertEqual(self.built("**/*.eventbus.h"), expected)

    def test_two_targets_share_a_schema(self):
        self.write_project("""
            add_library(rules STATIC)
            add_executable(game main.cc)
            foreach(target rules game game)
              eventbus_generate(TARGET ${target} IMPORT_DIRS schemas
                                PROTOS schemas/combat.proto schemas/shared/element.proto)
            endforeach()
            target_link_libraries(rules eventbus::eventbus)
            target_link_libraries(game rules)""")
        self.configure(generator="Unix Makefiles")
        self.build(jobs=8)
        self.play()

    def test_another_folder_may_add_schemas_to_a_target(self):
        self.write("schemas/CMakeLists.txt",
                   "eventbus_generate(TARGET game PROTOS combat.proto shared/element.proto)")
        self.write_project("""
            add_executable(game main.cc)
            add_subdirectory(schemas)
            target_link_libraries(game eventbus::eventbus)""")
        self.build_and_play()

    def test_a_mistake_is_named(self):
        self.write("a/x.proto", 'syntax = "proto3";')
        self.write("b/x.proto", 'syntax = "proto3";')
        for arguments, message in [
            ("game a/x.proto", "Usage: eventbus_generate"),
            ("TARGET gane PROTOS a/x.proto", 'there is no target "gane"'),
            ("TARGET game IMPORT_DIRS a b PROTOS a/x.proto b/x.proto", 'imported as "x.proto"'),
            ("TARGET game PROTOS a/x.proto OPTIONS lint", "Use eventbus_catalogue"),
        ]:
            self.write_project(f"add_executable(game main.cc)\neventbus_generate({arguments})")
            self.assertIn(message, self.configure(fails=True))

    def test_options_reach_the_plugin(self):
        self.write_project("""
            add_library(events STATIC)
            eventbus_generate(TARGET events PROTOS schemas/shared/element.proto OPTIONS bogus)""")
        self.configure()
        self.assertRegex(self.build(fails=True), "--eventbus_out: .*bogus")

    def test_a_catalogue_joins_its_schemas_and_the_lint_warns_or_fails(self):
        self.write("schemas/more.proto", """\
            syntax = "proto3"; import "eventbus/options.proto";
            message Heal { option (eventbus.event).kind = TRIGGER; }""")

        def configure(lint, fails=False):
            self.write_project(f"""
                eventbus_catalogue(TARGET events OUTPUT "${{PROJECT_SOURCE_DIR}}/my docs/events.md"
                                   IMPORT_DIRS schemas PROTOS schemas/combat.proto schemas/more.proto
                                   {lint})""")
            return self.configure(fails=fails)

        configure("LINT WARNING")
        self.assertIn("more.proto:2:1: warning: Heal is a trigger that no system", self.build())
        [page] = (self.source / "my docs").iterdir()
        self.assertRegex(page.read_text(), "(?s)### `Heal`.*### `HealthSystem`")
        configure("LINT ERROR")
        self.assertIn("more.proto:2:1: error: Heal", self.build(fails=True))
        self.assertIn("Usage: eventbus_catalogue", configure("LINT", fails=True))


if __name__ == "__main__":
    unittest.main()
