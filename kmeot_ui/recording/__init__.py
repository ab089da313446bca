"""Pages that need no server, because every frame that they can show is solved beforehand."""
