"""Who answers a game's decisions: the lines of a strategy file, or a person."""
