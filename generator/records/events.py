"""Events: one record passing one step of a flow. A source gives them as Arrow tables."""

COLUMNS = (
    *("traceKey", "time", "type", "timeTaken", "_flowJobId", "_exportId", "_importId", "oIndex", "_connectionId"),
    *("retryDataKey", "exportDataURI", "importDataURI", "exportField", "importField", "source", "code", "message"),
    *("legacyId", "classification", "reqAndResKey"),
)
"""The vendor's 20, in order."""
TYPES = ("export", "import", "lookup", "ignore", "error")
