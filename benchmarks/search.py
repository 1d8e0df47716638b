"""Scores the search for a tiling. The work is done in search/."""

import sys

from search.command import main

sys.exit(main())
