"""The local page of `mama ui`: a process of its own, for one checkout. Internal."""
