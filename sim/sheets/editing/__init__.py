"""Writing cards and settings: an edited copy of the designer's own files, or a new folder."""
