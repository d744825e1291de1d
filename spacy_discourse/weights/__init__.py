"""The bundled weights, and how any weights are found, read and written."""
