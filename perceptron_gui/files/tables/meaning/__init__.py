"""What a table's columns mean: the target, the features, and the dataset that they make."""
