"""From the names that a user gives to decoded text."""
