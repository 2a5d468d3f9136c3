"""What the services that transcribe over a websocket have in common."""
