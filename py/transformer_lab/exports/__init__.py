"""Files for other programs: spreadsheets, a report, and a Hugging Face model."""
