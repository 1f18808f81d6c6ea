# shellcheck shell=bash
# Sourced by the scripts that start a server. Each works in its server's own folder.

# Usage: from_conda_forge PROGRAM PACKAGE...     Installs into ./env, unless the program is there.
from_conda_forge() {
  if [[ -x env/bin/$1 ]]; then return; fi
  if ! command -v micromamba >/dev/null; then
    echo "micromamba was not found. Install it, then run this again." >&2
    exit 1
  fi
  micromamba create -y -q -p "$PWD/env" -c conda-forge "${@:2}" >&2
}

# Usage: logs PID PATTERN     Waits for the pattern in ./log, and ends the process if it never comes.
logs() {
  for _ in {1..600}; do
    if grep -q "$2" log; then return; fi
    kill -0 "$1" 2>/dev/null || break
    sleep 0.1
  done
  kill "$1" 2>/dev/null || true
  return 1
}
