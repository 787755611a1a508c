"""Training, evaluation and comparison on a labelled corpus."""
