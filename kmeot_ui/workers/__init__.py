"""The worker processes that run slow work beside the server."""
