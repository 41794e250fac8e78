"""What an edit does: `compare`, `sweep` and `rulings`."""
