"""A USB disk for the encyclopedia. It is mounted when the owner asks, and never formatted."""
