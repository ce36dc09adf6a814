"""Asks LFs about rows.

`apply` runs an LF over many rows, and `votes` checks its answers. `trace` finds what it has matched in a single row.
`prefilter` rules out the rows that lack the `literals` of an LF's regular expressions.
"""
