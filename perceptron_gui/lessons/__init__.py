"""Lessons to hand out: a web page that plays a run, and worksheets."""
