"""A proof assistant for no-free-lunch and off-training-set learning theory."""
