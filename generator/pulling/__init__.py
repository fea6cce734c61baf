"""One client per vendor, to keep the content folder complete."""
