"""From what a designer writes in Python or in our small languages to checked declarations and functions."""
