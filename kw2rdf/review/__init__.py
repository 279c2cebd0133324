"""Reviewing subjects: decisions, the queue, learning from decisions, and publishing."""
