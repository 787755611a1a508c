"""The personal assistant of Ullah's thesis (section 3.2), which answers one person's phone."""
