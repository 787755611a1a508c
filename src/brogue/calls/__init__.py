"""Live calls: one loop, and one file for each transport that feeds it."""
