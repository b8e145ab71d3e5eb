"""Every sentence and equation: the working, the verdict and the advice."""
