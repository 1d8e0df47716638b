"""Scores the model against published measurements. The work is done in accuracy/."""

import sys

from accuracy.command import main

sys.exit(main())
