"""The nightly gate: targets, measuring against them, baselines, and what it writes."""
