"""The Check my work dialog."""
