"""The lab in Jupyter: the page's own figures, and a bar for long work. Native Python only."""
