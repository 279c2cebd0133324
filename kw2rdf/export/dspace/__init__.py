"""Subjects as the CSV of DSpace's batch metadata editing.

An import replaces all values of each column in the file, and stops at a row without a UUID. So a row is written only
for an item whose UUID and present values are known.
"""
