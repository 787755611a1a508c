"""The experiments of Ullah (2009), Bird et al. (2019) and Sahraeian et al. (2010), rerun."""
