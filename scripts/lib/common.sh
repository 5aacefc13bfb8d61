# shellcheck shell=bash
# What the scripts share. Their own messages go to standard error, which leaves standard output to the program.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 3
}

have() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    say "This needs root, and there is no sudo: $*"
    return 1
  fi
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  say "$output"
  return 1
}

# The packages of the named lists in scripts/apt.
packages_in() {
  local list
  for list; do sed 's/#.*//' "$root/scripts/apt/$list"; done | xargs -n1
}

# Installs those packages of the named lists that are missing. Fails where there is no apt.
install_packages() {
  local package missing=()
  if ! have apt-get; then
    say "This is not Debian or Ubuntu. It needs what they call: $(packages_in "$@" | xargs)"
    return 1
  fi
  for package in $(packages_in "$@"); do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|[^-])installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  quietly as_root apt-get update || say "Going on with the package lists that are here."
  quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# A virtual environment in build/ with these Python packages, at the front of PATH.
use_python_tools() {
  local folder=$build/$1
  shift
  if [[ $(cat "$folder/wanted" 2>/dev/null) != "$*" ]]; then
    say "Installing $* into $folder"
    /usr/bin/python3 -m venv "$folder"
    quietly "$folder/bin/pip" install "$@"
    echo "$*" >"$folder/wanted"
  fi
  PATH=$folder/bin:$PATH
}

# configure FOLDER [CMAKE FLAGS...]
configure() {
  local folder=$1 generator=()
  shift
  if [[ ! -f $folder/CMakeCache.txt ]] && have ninja; then generator=(-G Ninja); fi
  quietly cmake -S "$root" -B "$folder" "${generator[@]}" "$@"
}

# compile FOLDER [TARGET...]
compile() {
  local folder=$1
  shift
  cmake --build "$folder" --parallel "$(nproc)" --target "${@:-all}" >&2
}
