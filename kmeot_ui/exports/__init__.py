"""Results as tables and as scripts."""
