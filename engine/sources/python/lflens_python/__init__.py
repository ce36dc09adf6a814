"""Runs LF files that were written for Snorkel, with nothing but the standard library.

Such a file is often a whole script, which also loads data and trains models, so only a part of it may run at each
edit. The engine starts `main.py` as one of three processes, and talks to it through `channel`:

- `analysis` reads the file and makes a `plan` of the statements that its LFs need.
- `worker` runs that plan, and applies the LFs to rows.
- `frames` runs the statements behind a script's data frame, when that frame is the corpus.

`snorkel`, `skweak` and `lflens` are what LF files import. Paid answers are stored under fingerprints that hold this
package's name and the names of their classes, functions and attributes, so these names must not change.
"""
