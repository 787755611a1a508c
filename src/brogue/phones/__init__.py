"""The papers' recogniser: phone GMM-HMMs, a Viterbi search, and adaptation to a speaker."""
