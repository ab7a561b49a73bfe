"""Finding faults that nobody wrote a case for, by mutating the cases that there are."""
