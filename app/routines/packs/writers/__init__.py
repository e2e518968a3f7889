"""What the items say. Each takes a `Pen`, and gives its lines or the reason for its silence."""
