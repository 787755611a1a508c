"""The ways in which a call can arrive. Each turns its wire format into a `Leg`."""
