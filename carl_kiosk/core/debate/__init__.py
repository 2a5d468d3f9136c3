"""The debate mode's policy: every claim is rated, true or not, and credited to its speaker."""
