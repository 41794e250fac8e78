"""The objects that the commands return."""
