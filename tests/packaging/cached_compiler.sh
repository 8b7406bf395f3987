#!/usr/bin/env bash
# A compiler launcher: cached_compiler.sh CCACHE SOURCE_FOLDER COMPILER ARGUMENT...
#
# ccache hashes paths relative to the working folder. This compiles from one level inside wavegrid's
# source, as `make` does, so that a project which fetches wavegrid gets the objects of a `make`.
set -euo pipefail
ccache=$1 source=$2
shift 2
[ -d "$source/cmake" ] || exec "$@"

arguments=() previous=
for argument in "$@"; do
  if [[ $previous =~ ^-(o|MF)$ && $argument != /* ]]; then
    argument=$PWD/$argument
  fi
  arguments+=("$argument")
  previous=$argument
done
cd "$source/cmake"
CCACHE_BASEDIR=$source CCACHE_NOHASHDIR=1 exec "$ccache" "${arguments[@]}"
