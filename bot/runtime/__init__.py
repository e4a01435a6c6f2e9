"""The runtime of `drawodds run`: startup, logging, health checks and periodic tasks."""
