"""From a case to programs, jobs, answers and results."""
