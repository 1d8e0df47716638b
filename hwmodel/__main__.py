from hwmodel.cli import main

raise SystemExit(main())
