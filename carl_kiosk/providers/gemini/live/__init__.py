"""Gemini's Live API, for transcription."""
