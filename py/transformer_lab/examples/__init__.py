"""The built-in examples: trained models, generated corpora and puzzles."""
