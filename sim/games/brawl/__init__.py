"""The tavern brawl."""
