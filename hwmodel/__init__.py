"""Run Ascend 950 kernels on an ordinary CPU: values, cycles and per-pipe traces."""
