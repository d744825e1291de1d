"""The factories of the cascade and of its stages."""
