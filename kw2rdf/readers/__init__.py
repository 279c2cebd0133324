"""Readers: files, folders and URLs in, documents out."""
