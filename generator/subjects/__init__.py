"""Feeds, jobs and flows alike: their days, when they are due, and how they have done."""
