"""Files for other programs: spreadsheets, a class's table, a report, and a Hugging Face model."""
