"""Reading what designers write: tables, settings and strategies. Every fault is reported with its place."""
