"""The pillar duel."""
