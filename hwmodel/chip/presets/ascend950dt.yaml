# Ascend 950DT with 32 cube and 64 vector cores (part 950DT_9581). ascend950pr.yaml lists the sources.
# No published measurement names a 950DT, so the fitted figures are those of the 950PR.
format: 1
extends: ascend950pr

gm:
  bandwidth: {value: 4224, unit: GB/s, basis: "assumed: the nominal rate in pypto 950DT_9581.ini, 80 B/cycle x 32 cores x 1650 MHz"}
