"""Atoms and feature templates that several stages share."""
