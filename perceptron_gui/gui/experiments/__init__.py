"""The dialog that sets up an experiment, and the card that shows its results."""
