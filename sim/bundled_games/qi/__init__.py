"""Qi bouts."""
