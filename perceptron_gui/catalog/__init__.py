"""Ready-made data: samples, examples and generated shapes."""
