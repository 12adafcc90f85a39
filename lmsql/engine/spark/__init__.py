"""Runs the files of sql/ on Spark. Only `--engine spark` imports it."""
