"""The preview of a table, in which the user can correct each guess before it is opened."""
