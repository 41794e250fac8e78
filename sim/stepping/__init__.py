"""One game, a decision at a time, for a person to play or to watch."""
