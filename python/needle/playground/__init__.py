"""A local page for trying tools, and for keeping what goes wrong as tests. `needle playground` serves it."""
