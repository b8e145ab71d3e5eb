"""Finding the table in lines of text, and parsing its rows."""
