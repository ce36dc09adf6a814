"""Reads code without knowing what its names stand for.

`source` parses a file, with `magics` for a notebook's cells, and `digests` names each piece of code by its content.
`facts` then says what a piece reads, sets, changes and calls, in terms of the paths that `expressions` gives.
`searches` recognises the functions that only run regular expressions.
"""
