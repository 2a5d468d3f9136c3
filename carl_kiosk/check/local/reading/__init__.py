"""Reading: the answer to a question, from prose."""
