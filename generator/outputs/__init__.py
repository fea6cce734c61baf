"""What Tallybook writes and sends."""
