"""What an experiment is and what it found, and the loop that trains many perceptrons at once."""
