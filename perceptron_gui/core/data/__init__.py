"""The points, and what kind of target they have."""
