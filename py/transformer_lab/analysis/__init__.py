"""Questions put to a model. Nothing here changes an experiment."""
