"""The card text and the strategy lines of a designer's game, in words that come from its declarations."""
