"""The phone page and the HTTP API."""
