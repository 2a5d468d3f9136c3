"""Google's Gemini API, as the stages share it."""
