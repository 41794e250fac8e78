"""Playing many games: in chunks, on threads or on a cluster."""
