"""report.html: a run to explore in a browser. Python gathers the data, and the scripts in assets/ draw it."""
