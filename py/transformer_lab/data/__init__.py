"""Text, vocabularies, and the sources that batches are drawn from."""
