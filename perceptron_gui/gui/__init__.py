"""The window: everything that uses Qt.

Call code in this package on the GUI thread only, unless its docstring says otherwise.
"""
