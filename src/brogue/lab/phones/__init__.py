"""Training the GMM-HMM recogniser on a corpus, aligning with it, and adapting it."""
