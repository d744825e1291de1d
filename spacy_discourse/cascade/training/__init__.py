"""Training the cascade, and the paper's experiments."""
