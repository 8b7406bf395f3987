#!/usr/bin/env bash
# Uses wavegrid from outside the checkout, as another project would.
#
#   check.sh archive CMAKE BUILD_FOLDER   from `cmake --install`, and from the archive, once moved
#   check.sh fetch CMAKE                  through FetchContent, from the last commit
#   check.sh wheel PYTHON                 from a wheel that PYTHON builds, in a fresh environment
#   check.sh git PYTHON                   by `pip install git+file://`, from the last commit
set -euo pipefail
mode=$1 cmake=$2 python=$2
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$root/tests/packaging/consumer" "$root/tests/packaging/main_job.py" \
  "$root/examples/scale.slang" "$root"/tests/cases/missing-barrier/*.comp .
export WAVEGRID_CACHE_DIR=off
unset WAVEGRID_VALIDATE LD_LIBRARY_PATH PYTHONPATH

build_consumer() {
  "$cmake" -S consumer -B consumer/build "$@" >/dev/null
  "$cmake" --build consumer/build --target consumer --parallel "$(getconf _NPROCESSORS_ONLN)" >/dev/null
  consumer/build/consumer
  consumer/build/small_consumer
  rm -r consumer/build
}

# The command is a Vulkan program too.
check_driver() {
  local result status=0 launch=(--device vulkan --groups 2 src=iota:200 dst=zeros:32 n=200)
  result=$(VK_DRIVER_FILES=$("$1" devices --driver) WAVEGRID_AS=adreno "$1" devices --device vulkan)
  grep -qF 'wavegrid CPU engine as Qualcomm Adreno' <<<"$result"
  "$1" check --width 8 -- "$1" run good.comp "${launch[@]}" >/dev/null 2>&1
  result=$("$1" check --width 8 -- "$1" run bad.comp "${launch[@]}" 2>&1) || status=$?
  test "$status" = 1
  grep -qF 'error[race]' <<<"$result"
}

check_prefix() {
  local result
  result=$(LD_DEBUG=libs LD_DEBUG_OUTPUT="$work/loaded" \
    "$1/bin/wavegrid" run scale.slang --threads 2 values=1,2 factor=3 --print values)
  test "$result" = $'3\n6'
  LD_DEBUG=libs LD_DEBUG_OUTPUT="$work/loaded" check_driver "$1/bin/wavegrid"
  if grep -F "calling init: $root/" loaded.*; then
    echo "the installed command loads libraries from the checkout" >&2
    exit 1
  fi
  build_consumer -DCMAKE_PREFIX_PATH="$1"
}

check_pip_install() {
  local environment="$work/an environment" result status=0
  local launch=(--groups 2 src=iota:200 dst=zeros:32 n=200)
  "$python" -m venv "$environment"
  "$environment/bin/python" -m pip install --quiet "$1"
  PATH="$environment/bin:$PATH"
  export LD_DEBUG=libs LD_DEBUG_OUTPUT="$work/loaded"
  python main_job.py
  result=$(wavegrid run scale.slang --threads 2 values=1,2 factor=3 --print values)
  test "$result" = $'3\n6'
  python -m wavegrid check good.comp "${launch[@]}" >/dev/null
  result=$(wavegrid check bad.comp "${launch[@]}" 2>&1) || status=$?
  test "$status" = 1
  grep -qF 'error[race]' <<<"$result"
  check_driver wavegrid
  unset LD_DEBUG LD_DEBUG_OUTPUT
  # The pinned Python lies in the checkout, with its own libraries.
  if grep -F "calling init: $root/" loaded.* | grep -vF "$root/.deps/python/"; then
    echo "the installed package loads libraries from the checkout" >&2
    exit 1
  fi
}

case $mode in
archive)
  "$cmake" --install "$3" --prefix "$work/installed" >/dev/null
  check_prefix "$work/installed"
  "$(dirname "$cmake")/cpack" --config "$3/CPackConfig.cmake" -B packed >/dev/null
  mkdir "moved here"
  tar -xf packed/wavegrid-*.tar.gz -C "moved here" --strip-components 1
  rm -r installed packed
  check_prefix "$work/moved here"
  ;;
fetch)
  launcher="bash;$root/tests/packaging/cached_compiler.sh;$root/.deps/build/bin/ccache"
  build_consumer -DWAVEGRID_GIT_URL="file://$root" -DWAVEGRID_GIT_TAG="$(git -C "$root" rev-parse HEAD)" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher;$work/consumer/build/_deps/wavegrid-src"
  ;;
wheel)
  "$python" -m pip wheel --quiet --no-deps --wheel-dir dist "$root"
  check_pip_install dist/wavegrid-*.whl
  ;;
git)
  check_pip_install "git+file://$root@$(git -C "$root" rev-parse HEAD)"
  ;;
*)
  echo "check.sh has no mode $mode" >&2
  exit 2
  ;;
esac
echo "wavegrid works from outside the checkout ($mode)"
