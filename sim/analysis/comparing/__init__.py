"""The parts of `compare`: one edit under one set of players, its second opinion, and ranking several edits."""
