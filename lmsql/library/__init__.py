"""The public library: a warehouse with a method per command, and the SQL shell."""
