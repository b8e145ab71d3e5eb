"""What a lecturer needs: large panels, predict then reveal, a note of their own, and handouts."""
