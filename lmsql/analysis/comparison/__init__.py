"""The sections of `compare`."""
