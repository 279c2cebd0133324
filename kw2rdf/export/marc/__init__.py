"""Subjects in MARC 21: concepts in 650, keywords in 653, and in 883 where they came from."""
