"""Turns a text into the vector that the engine's encoder/ gives it."""
