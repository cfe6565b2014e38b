#!/bin/sh
# Installs PyPI's packages in a virtual environment of their own, unless they are there.
#   python_tools.sh DIRECTORY PACKAGE==VERSION...
set -eu
directory=$1
shift
[ "$(cat "$directory/installed" 2>/dev/null)" != "$*" ] || exit 0

echo "Installing in $directory: $*" >&2
"$(dirname "$0")/../setup.sh" synth
python3 -m venv "$directory"
"$directory/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@"
echo "$*" >"$directory/installed"
