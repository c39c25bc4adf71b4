from functools import cache

import pytest
from streamlit.components.v2 import manifest_scanner

import biascore
import tiny
from biascore.commands.cli import main

# Each AppTest would search the installed packages again, which takes longer than most pages do.
manifest_scanner.scan_component_manifests = cache(manifest_scanner.scan_component_manifests)


@pytest.fixture(scope="session")
def analyzer():
    """The real bundled model."""
    return biascore.load(device="cpu")


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    return tiny.save_base(tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="session")
def tiny_detector(tmp_path_factory):
    return tiny.save_roberta_classifier(tmp_path_factory.mktemp("detector"))


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    file = tmp_path_factory.mktemp("data") / "labelled.csv"
    tiny.labelled_rows().to_csv(file, index=False)
    return file


@pytest.fixture
def cli(capsys):
    """Runs the command line, and gives its status, standard output and standard error."""

    def run(*arguments):
        capsys.readouterr()
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run
