"""Assembling a designer's functions into a kernel, with its record and its callbacks."""
