"""Files to records, and what could not be read."""
