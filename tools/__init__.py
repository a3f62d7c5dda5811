"""What turns the sources into index.html."""
