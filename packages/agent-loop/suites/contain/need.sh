# need PROGRAM PACKAGE: puts the program on PATH for this script, from conda-forge or else from Debian.
need() {
  command -v "$1" >/dev/null && return
  if command -v micromamba >/dev/null; then
    prefix=$(mktemp -d)
    trap 'rm -rf "$prefix"' EXIT
    PATH="$prefix/env/bin:$PATH"
    micromamba create --quiet -y -p "$prefix/env" --override-channels -c conda-forge "$2" && return
  fi
  apt-get update -qq && apt-get install -y -qq "$2"
}
