"""What a right run of a program gives. Nothing here knows of cases, backends or the runner."""
