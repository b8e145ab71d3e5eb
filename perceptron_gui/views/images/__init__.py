"""Data whose rows are pictures. These views are laid out in pixels, with y downwards."""
