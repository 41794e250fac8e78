"""The Python interface, which the command line and the live page also call."""
