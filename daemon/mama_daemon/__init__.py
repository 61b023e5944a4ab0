"""The long-lived process that keeps the model warm. Internal."""
