"""What the scripts in Python share."""
