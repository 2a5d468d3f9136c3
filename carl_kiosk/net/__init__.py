"""What outside services share: HTTP, event streams, outages, retries and the seam to a model."""
