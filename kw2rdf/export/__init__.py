"""A store's subjects on their way to a catalogue or a file."""
