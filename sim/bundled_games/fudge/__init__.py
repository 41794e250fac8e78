"""Fudge conflicts."""
