"""The colours of plots and pages."""

# Okabe and Ito's palette, which readers with any common kind of colour blindness can tell apart.
# The pipes are in the order in which data passes through them.
PIPE_COLOURS = {
    "SCALAR": "#333333",
    "MTE2": "#0072B2",
    "MTE1": "#56B4E9",
    "CUBE": "#D55E00",
    "FIXP": "#CC79A7",
    "VECTOR": "#009E73",
    "MTE3": "#E69F00",
}
WAIT_COLOUR = "#B8B8B8"
RUNNING_COLOUR = "#F2F2F2"
