"""The saved state of the lab, its file format, and undo."""
