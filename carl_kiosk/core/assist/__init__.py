"""The assist mode's policy: no spotter, and a card for the owner whenever one would help."""
