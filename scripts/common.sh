# shellcheck shell=bash
# What the scripts share: the list of packages, and ways to install them and to build.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_root=${EVENTBUS_BUILD_DIR:-$root/build}
cache=${EVENTBUS_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/eventbus}
jobs=${EVENTBUS_JOBS:-$(getconf _NPROCESSORS_ONLN)}

build_packages=(g++ cmake ninja-build pkg-config libabsl-dev
  protobuf-compiler libprotobuf-dev libprotoc-dev
  libprotozero-dev libutfcpp-dev zlib1g-dev libenet-dev nlohmann-json3-dev)
# shellcheck disable=SC2034
test_packages=("${build_packages[@]}" libgtest-dev libgmock-dev librapidcheck-dev libglm-dev
  git make python3)

fail() {
  echo "error: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

# Installs those of the named Debian packages that are missing. Where there is no apt, it only
# arranges for a script that fails to list them.
need_packages() {
  if ! has apt-get || ! has dpkg-query; then
    wanted="${wanted:+$wanted }$*"
    trap '(($? == 0)) || echo "This needs what Debian packages as: $wanted" >&2' EXIT
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    has sudo || fail "as root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, though the packages may come from another.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    fail "could not install: ${missing[*]}"
}

# need_conda_env <name> <package>...: keeps these conda-forge packages in $cache/<name>.
need_conda_env() {
  local prefix=$cache/$1
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]] || return 0
  has micromamba || fail "micromamba is not on PATH. It is needed to install: $*"
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2 ||
    fail "could not install: $*"
  echo "$*" >"$prefix/.packages"
}

# Lets CMake find EnTT, the benchmarks' peer, if it can be fetched. An installed one needs no help.
find_entt() {
  if has micromamba && (need_conda_env entt entt=3.16); then export EnTT_ROOT=$cache/entt; fi
}

# configure <preset> <folder under the build root> [cmake option]...
configure() {
  cmake -S "$root" --preset "$1" -B "$build_root/$2" --log-level=WARNING "${@:3}"
}

# build <folder under the build root> [target]...
build() { ninja -C "$build_root/$1" -j "$jobs" "${@:2}"; }

# run_tests <folder under the build root> [ctest option]...
run_tests() {
  ctest --test-dir "$build_root/$1" -j "$jobs" --output-on-failure --no-tests=error "${@:2}"
}

# Builds the plugin where scripts/test does, for other builds to name as their host plugin.
need_host_plugin() {
  [[ -e $build_root/debug/build.ninja ]] || configure debug debug
  build debug protoc-gen-eventbus
  # shellcheck disable=SC2034
  host_plugin=$build_root/debug/bin/protoc-gen-eventbus
}
