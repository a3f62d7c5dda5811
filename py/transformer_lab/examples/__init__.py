"""The built-in examples: two trained models, two long generated corpora and four puzzles."""
