"""What rebuilds the shipped weights. `project.yml` runs the steps."""
