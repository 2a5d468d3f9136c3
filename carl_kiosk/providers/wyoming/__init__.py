"""A speech-to-text server on the home network that speaks Home Assistant's Wyoming protocol."""
