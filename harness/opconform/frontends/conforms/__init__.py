"""A kernel against a reference that the user already has, in torch or by an operator's name."""
