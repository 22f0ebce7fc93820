# Sourced by the test scripts.

step() { printf '\n== %s\n' "$*"; }
die() { echo "error: $*" >&2; exit 1; }

# Takes pairs of a program or a file and the Debian packages that give it, and installs those that are missing.
need() {
  local missing=() as_root=()
  while (($#)); do
    # shellcheck disable=SC2206
    command -v "$1" >/dev/null || [[ $1 == /* && -e $1 ]] || missing+=($2)
    shift 2
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo -n)
  command -v apt-get >/dev/null && "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null ||
    die "install these Debian packages, or their equals: ${missing[*]}"
}
