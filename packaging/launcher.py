"""The bundle's entry point."""

import sys

from perceptron_gui.cli.main import main

sys.exit(main())
