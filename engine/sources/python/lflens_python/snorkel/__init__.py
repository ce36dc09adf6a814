"""The names that LF files import from Snorkel, so that they run where it isn't installed.

`modules` answers the imports, with the classes of `labeling`, `slicing`, `mapping` and `nlp`.
"""
