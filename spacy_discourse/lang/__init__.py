"""What the package knows of particular languages."""
