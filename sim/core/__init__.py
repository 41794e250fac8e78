"""What every game's kernel is made of: the base state, dice, decisions, the log and the game loop."""
