"""What every other folder needs: array types, errors, limits, progress and number formats."""
