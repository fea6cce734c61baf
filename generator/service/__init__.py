"""What lies over all reports: the book that reads them, the overview and the targets."""
