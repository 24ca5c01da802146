"""Guided games: simulated games, less the luck that each throw is known to have brought.

`docs/mathematics.md` gives the method. `tables.py` and `kernel.py` measure the luck, `luck.py` turns it into control
variates, `fit.py` finds their coefficients, and `estimates.py` gives the intervals.
"""
