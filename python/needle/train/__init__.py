"""Training the reader. Needs the `train` extra; inference never imports this package."""
