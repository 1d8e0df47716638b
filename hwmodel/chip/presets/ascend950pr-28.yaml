# Ascend 950PR with 28 cube and 56 vector cores (part 950PR_9579). ascend950pr.yaml lists the sources.
format: 1
extends: ascend950pr

ai_cores: {value: 28, unit: cores, basis: "documented: pypto 950PR_957x.ini"}
gm:
  bandwidth: {value: 1432, unit: GB/s, basis: "documented: pypto 950PR_957x.ini, 31 B/cycle x 28 cores x 1650 MHz"}
l2:
  bandwidth: {value: 4725, unit: GB/s, basis: "assumed: that of ascend950pr, for 28 cores in place of 32"}
