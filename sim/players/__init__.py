"""Who answers a game's decisions: a strategy file, a bot that searches or has learned, or a person."""
