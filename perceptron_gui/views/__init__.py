"""What each plot or panel shows, independent of Qt and matplotlib.

The screen and the exported figures both draw from here. Any thread may call these modules.
"""
