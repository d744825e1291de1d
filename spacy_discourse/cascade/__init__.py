"""The stages put together: reading a batch, running and training them, and storing what they learn."""
