#!/bin/sh
# Add this folder's app to your menu and your PATH, and open .perceptron files with it. The folder stays where it is.
# `install.sh --remove` undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
link=$HOME/.local/bin/perceptron-gui
entry=$share/applications/perceptron-gui.desktop
type=$share/mime/packages/perceptron-gui.xml
icon=$share/icons/hicolor/scalable/apps/perceptron-gui.svg

if [ "${1:-}" = --remove ]; then
    rm -f "$link" "$entry" "$type" "$icon"
else
    for file in "$link" "$entry" "$type" "$icon"; do mkdir -p "$(dirname "$file")"; done
    ln -sf "$here/perceptron-gui" "$link"
    cp "$here/perceptron-gui.xml" "$type"
    cp "$here/perceptron-gui.svg" "$icon"
    { grep -v '^Exec=' "$here/perceptron-gui.desktop"; printf 'Exec="%s" %%f\n' "$link"; } >"$entry"
fi
if command -v update-mime-database >/dev/null; then update-mime-database "$share/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$share/applications"; fi
