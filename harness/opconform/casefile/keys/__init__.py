"""One reader for each key of a case, once its variables are filled in."""
