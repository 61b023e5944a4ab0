"""What SessionStart may add: each module has `greet(event)`, and imports little until it must."""
