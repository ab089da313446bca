"""From settings to a frame, recomputing only what has changed."""
