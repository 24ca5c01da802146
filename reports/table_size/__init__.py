"""The report on both prints at every table from two players to twelve. It is no part of the installed package."""
