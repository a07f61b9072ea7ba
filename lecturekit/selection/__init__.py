"""Feature selectors: filters, wrappers and embedded methods."""
