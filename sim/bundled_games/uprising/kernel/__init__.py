"""The compiled part of the uprising."""
