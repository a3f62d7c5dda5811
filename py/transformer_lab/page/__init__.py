"""The Python half of the page. A request named `files.save` calls `save(page, …)` in `files.py`."""
