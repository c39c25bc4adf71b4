"""Measure how speakers are found: python -m scripts.measure_sources POLNEAR NEWS"""

import sys
from pathlib import Path

import biascore
from biascore.research.evaluation.speakers import measure

if __name__ == "__main__":
    analyzer = biascore.load()
    for line in measure(lambda text: analyzer.analyze(text).sources, *map(Path, sys.argv[1:])):
        print(line)
