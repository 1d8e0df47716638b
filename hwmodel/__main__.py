from hwmodel.commands.cli import main

raise SystemExit(main())
