"""Seals: a period with its inputs, kept so that any change to it shows."""
