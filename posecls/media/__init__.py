"""Pixels in: videos, photos and cameras."""
