"""Arrays in, arrays out: no Qt and no disk."""
