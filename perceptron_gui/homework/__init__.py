"""Check my work: compare a student's weights with our run, and find what would make them differ."""
