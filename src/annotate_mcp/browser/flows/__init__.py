"""Flows: lists of steps, written as JSON, that the agent's browser carries out."""
