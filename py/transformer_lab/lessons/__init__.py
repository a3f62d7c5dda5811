"""Lessons are data: this reads them, measures a learner's model, and picks the verdict. See docs/lessons.md."""
