"""Reading tables from text files, workbooks and the clipboard.

`table.read_table` runs the first three steps, and `meaning.building.dataset_of` the last:

1. `formats` turns the file into a `Source` of text. Arrays give their columns at once, and skip to step 4.
2. `text.layout` finds the delimiter and the header in the first lines.
3. `text.body` parses the remaining lines into `Column`s. `cells` interprets a single cell.
4. `meaning` chooses the target and the features, and builds the Dataset. `labels` finds the classes.
"""
