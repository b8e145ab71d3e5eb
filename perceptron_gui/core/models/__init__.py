"""Trained weights, and the scores and predictions that they give."""
