"""What the live plots share."""
