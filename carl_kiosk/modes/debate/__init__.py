"""Debate mode: every claim is rated, by a judge who asks a pool of agents for evidence."""
