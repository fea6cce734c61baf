"""The corrections report."""
