"""What reports count, in no vendor's words."""
