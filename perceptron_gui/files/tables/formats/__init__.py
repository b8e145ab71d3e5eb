"""One module for each format that is not plain delimited text. `opening` chooses between them."""
