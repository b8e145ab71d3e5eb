"""What an experiment is and what it found, and the loops that make small runs quick."""
