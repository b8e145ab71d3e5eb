"""Opening, saving, exporting, autosave and preferences."""
