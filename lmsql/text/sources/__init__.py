"""From the names that a user gives to bytes and characters."""
