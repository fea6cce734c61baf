"""The executions report."""
