"""Built-in writers. Each is imported when it is first asked for."""
