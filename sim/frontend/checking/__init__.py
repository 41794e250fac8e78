"""Reading what a game's file declares, and checking its code against that."""
