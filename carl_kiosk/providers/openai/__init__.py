"""Any server that speaks OpenAI's chat protocol."""
