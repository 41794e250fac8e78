"""Reading and editing the tables, settings and deck lists that designers keep. Every fault names its place."""
