"""Using a folder while the server has it open: the server is the host, and other commands are its guests.

Only the triples go through the host. A guest works out its own changes, and uses the SQLite files directly while it
has the host's turn to write. It reads from a snapshot where it can, which costs the host nothing.

The host listens on a loopback port. A guest proves that it may read the folder with a key that lies there, and that
it may write by making a file whose name the host chooses. Messages are JSON, so neither side runs the other's code.
"""
