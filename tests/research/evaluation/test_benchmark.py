from biascore.research.evaluation import benchmark


def test_the_command_times_three_ways(cli, tiny_base, tmp_path):
    (story := tmp_path / "story.txt").write_text("The mayor gave a reckless plan. It rained.")
    status, output, _ = cli("benchmark", story, "--base", tiny_base, "--rounds", 1)
    assert (status, "Articles: 1." in output) == (0, True)
    lines = {line.rsplit(maxsplit=4)[0]: line.split()[-4:] for line in output.splitlines()[-3:]}
    assert lines.keys() == {benchmark.PAPER, benchmark.PLAIN, benchmark.OURS}
    assert lines[benchmark.OURS][2] == "1.00"
