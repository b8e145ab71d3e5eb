"""The space of weights: a run's path, the loss's contours, and the forces of one step."""
