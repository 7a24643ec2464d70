"""What the host and the flow both know: the data folders, the boards and overlay definitions."""
