"""A recorded run, in which any update can be visited again."""
