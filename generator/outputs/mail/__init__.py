"""The email digest: what it says, who gets it and when, and how it reaches a mail server."""
