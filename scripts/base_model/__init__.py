"""The recipe of the base model: its corpus, importers, training mix and scoring."""
