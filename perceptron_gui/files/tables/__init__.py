"""Reading a table as people save it."""
