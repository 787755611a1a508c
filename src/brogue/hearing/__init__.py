"""Audio in, one result out: the encoder, its heads and the decoder."""
