"""`brogue serve`: the HTTP API, the console, and the upkeep of a running server."""
