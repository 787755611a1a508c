"""Live calls against a real `brogue serve`, in real time."""
