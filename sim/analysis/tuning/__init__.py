"""The searches behind `tune`: over all the cards' stats together, and over the numbers of one card."""
