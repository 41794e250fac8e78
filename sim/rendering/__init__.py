"""Showing results: in the terminal, as charts and as a page."""
