"""Rewriting a game's syntax before it is compiled, so that words, cards and lists are numbers and loops."""
