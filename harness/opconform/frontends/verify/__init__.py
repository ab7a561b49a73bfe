"""`opconform verify`: candidates in workers, against one problem that is solved and judged here."""
