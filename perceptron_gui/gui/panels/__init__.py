"""The panels around the plots. They send intents and draw what they are given."""
