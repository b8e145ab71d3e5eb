"""Planning and running experiments: repeats, cross-validation, sweeps and learning curves."""
