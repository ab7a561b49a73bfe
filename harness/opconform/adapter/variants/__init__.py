"""The further calls of a kernel that has been called as usual, whichever way it has come in."""
