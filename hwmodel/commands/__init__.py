"""The hwmodel command, sweeps, calibration and the pytest plugin."""
