"""What every front end stands on: launching, a core's stream of instructions, and the options in force."""
