"""The delivery history."""
