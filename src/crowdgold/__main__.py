from crowdgold.cli import main

raise SystemExit(main())
