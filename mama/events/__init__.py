"""What each hook event does. The daemon runs these, or the hook itself does. Internal."""
