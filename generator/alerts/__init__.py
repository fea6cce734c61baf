"""Telling chat channels and webhooks what is new, what got worse and what was resolved."""
