"""XML and TEI: from markup to a tree, and from the tree to documents."""
