"""In place of PyInstaller's hook, which takes every Qt plugin, and with them GTK, EGL and a VNC server."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_UNUSED_KINDS = {"egldeviceintegrations", "generic", "xcbglintegrations"}
_UNUSED = re.compile("gtk3|eglfs|linuxfb|minimal|vkkhr|vnc|direct2d|virtualkeyboard|pdf|tga|tiff|wbmp|webp|opengl32sw")

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in binaries
    if Path(folder).name not in _UNUSED_KINDS and not _UNUSED.search(Path(source).name)
]
