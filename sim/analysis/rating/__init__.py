"""Measuring cards: a gauge for each way in which one can be out of line, and what they show together."""
