import sys

from biascore.cli import main

sys.exit(main())
