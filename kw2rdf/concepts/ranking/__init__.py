"""Turning candidates into probabilities, and choosing among them."""
