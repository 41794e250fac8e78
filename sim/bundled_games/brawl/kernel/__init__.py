"""The brawl as compiled code: rules B1 to B25, abilities and bots, all over one record."""
