"""From words to a destination: the routes file, the text classifier and the decision."""
