"""Tallybook: a static report site for the stored reports and logs of data integrations."""

__version__ = "0.2.0"
