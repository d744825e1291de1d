"""Linear models over hashed features. Only numpy, and no knowledge of language."""
