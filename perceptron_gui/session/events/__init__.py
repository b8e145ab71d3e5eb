"""All that can happen to the window's state. Each event is a pure function from a state to the next.

One that cannot be done raises InputError, whose message the status line shows.
"""
