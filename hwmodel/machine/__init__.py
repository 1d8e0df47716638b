"""The chip in SimPy: cores, pipes, queues, flags and mutexes."""
