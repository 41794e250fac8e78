"""Saved runs. `docs/runs.md` describes the folder."""
