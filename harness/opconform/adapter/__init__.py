"""What an adapter implements, what adapters share, and running a job on one."""
