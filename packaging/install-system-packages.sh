#!/bin/sh
# Install what Qt and `python -m venv` lack on Debian or Ubuntu. Usage: install-system-packages.sh PYTHON
set -eu
python=$1
shift  # any further arguments are more packages

"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
    echo "perceptron-gui needs Python 3.11 or later. Name one with: make PYTHON=python3.12" >&2
    exit 1
}
command -v dpkg-query >/dev/null || exit 0

installed() { dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'; }

missing=
for package in $(cat "$(dirname "$0")/system-packages.txt") "$@"; do
    # Newer releases renamed some libraries with a t64 suffix; apt still accepts the old name.
    installed "$package" || installed "${package}t64" || missing="$missing $package"
done
"$python" -c 'import ensurepip' 2>/dev/null ||
    missing="$missing $("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
[ -n "$missing" ] || exit 0

echo "These system packages are missing, and will now be installed with apt:$missing"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
