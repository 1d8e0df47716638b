"""The child process, the wire to it, and what its commands work on."""
