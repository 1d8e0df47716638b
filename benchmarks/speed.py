"""Times the model beside its peers. The work is done in speed/."""

import sys

from speed.command import main

sys.exit(main())
