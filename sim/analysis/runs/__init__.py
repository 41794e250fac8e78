"""What a run or a replay shows, as plain data."""
