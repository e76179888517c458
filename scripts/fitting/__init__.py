"""Fitting the two networks to labelled recordings and generated ones."""
