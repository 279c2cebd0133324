"""Plumbing that knows nothing of papers: files, archives, HTTP, processes, progress and array helpers."""
