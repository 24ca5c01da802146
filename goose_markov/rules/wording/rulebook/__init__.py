"""The whole rules of a board in words. `sections.py` puts them together."""
