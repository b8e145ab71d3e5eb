"""Weights files: `stored` reads and writes our JSON format, and `writers` adds CSV, NPZ and Python."""
