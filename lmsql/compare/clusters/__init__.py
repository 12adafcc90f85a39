"""Which documents or groups are alike in style."""
