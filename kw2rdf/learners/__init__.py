"""Learners: arrays in, scores out."""
