"""Turning plain functions over one record into machine code, and keeping it."""
