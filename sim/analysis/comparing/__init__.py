"""What an edit does: under one set of players, under others, beside other edits, and briefly for the live page."""
