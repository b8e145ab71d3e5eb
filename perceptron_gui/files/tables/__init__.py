"""Reading tables from files, the clipboard and DataFrames.

`reading.read` runs these stages. Each uses the one before and the user's `Choice`, and never a later one.

1. Cells: `formats` turns a file into a `Source` of text. Arrays and `frames` give their columns at once.
2. Layout: `text` finds the delimiter and the header, and `table` makes a `Table` of `Column`s.
3. Kinds: `meaning.kinds` tells numbers, categories and dates apart, and finds the codes for a gap.
4. Roles: `meaning.roles` chooses the target and the features.
5. Recipe: `meaning.building` fits the `Encoding`, and makes the Dataset.

`meaning.matching` applies a recipe to a second table.
"""
