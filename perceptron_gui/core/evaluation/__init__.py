"""How well weights do on rows."""
