"""Deck lists, in the shapes that designers keep them in."""
