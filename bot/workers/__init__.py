"""Worker processes: the pool, the process handle, the protocol and the tasks."""
