"""A designer's Python as files: their text, their imports, whether they may run, and their faults."""
