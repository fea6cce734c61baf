"""Records to figures, described as parts that any output can render."""
