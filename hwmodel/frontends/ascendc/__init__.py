"""Front end for Ascend C. The host's compiler builds a program with our headers, and it runs as a child process."""
