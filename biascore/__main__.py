import sys

from biascore.commands.cli import main

sys.exit(main())
