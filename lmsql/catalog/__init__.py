"""The views and macros that users' SQL sees, in `lmsql sql` and in a catalog file."""
