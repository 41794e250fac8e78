"""From a grid of text to a table's rows: which column is which, which rows are cards, and how many copies."""
