"""Measuring cards for `power`: a gauge for each way in which one can be out of line."""
