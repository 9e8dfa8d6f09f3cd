import sys

from tcml_gui.cli.main import main

sys.exit(main())
