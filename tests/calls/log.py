def logged(server, caller):
    """The finished calls from `caller`."""
    calls = server.get("/v1/calls", limit=1000)
    return [call for call in calls if call["caller"] == caller and call["outcome"] != "live"]
