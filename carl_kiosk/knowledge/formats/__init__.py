"""Reading each format of file into articles."""
