"""Stand-ins for the parts of skweak that define annotators. Each annotator is an LF of spans.

They are written from skweak 0.3's interface, and work on spaCy's documents or, without spaCy, on those of `plain_doc`.
"""
