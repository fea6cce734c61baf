"""The flow events report."""
