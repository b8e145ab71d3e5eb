"""Boundaries and regions in a plane."""
