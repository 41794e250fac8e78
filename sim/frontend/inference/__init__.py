"""Working out which of a game's expressions are cards, words, zones, dice, lists or numbers."""
