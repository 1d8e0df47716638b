"""Runs the vendor's programs and tests on the model. The work is done in conformance/."""

import sys

from conformance.command import main

sys.exit(main())
