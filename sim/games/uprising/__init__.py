"""The galactic uprising."""
