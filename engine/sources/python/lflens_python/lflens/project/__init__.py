"""Drives a project from Python. `project` has a method for each command, which `command` finds and runs."""
