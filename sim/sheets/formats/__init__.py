"""Each kind of file as a grid of text, or as settings. Nothing here knows what a card is."""
