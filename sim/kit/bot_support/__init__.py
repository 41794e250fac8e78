"""What `expert`, `search`, `optimal` and `exploit` need of a designer's game."""
