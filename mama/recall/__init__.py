"""From a prompt or a query to the records that bear on it. Internal."""
