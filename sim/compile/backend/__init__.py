"""All that needs numba. It is imported only to compile, so a warm run never pays for it."""
