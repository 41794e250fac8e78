"""`tune` and its searches: over all the cards' stats together, and over the numbers of one card."""
