"""Labelling single poses: the embedding and the k-NN."""
