"""The experiments of Ullah (2009) and Bird et al. (2019), rerun on the Speech Accent Archive."""
