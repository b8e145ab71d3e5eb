"""The stage, on which one or two pictures are large, and what waits beside it."""
