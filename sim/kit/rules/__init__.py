"""The functions that a designer's rules call. `sim.kit` exports them."""
