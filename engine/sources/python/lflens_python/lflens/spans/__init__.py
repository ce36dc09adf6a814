"""The helpers that make an LF of spans. They find the same spans as those in the engine's sources/spans."""
