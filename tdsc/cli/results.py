from tdsc.cli.commands.train import print_metrics  # noqa: F401 MOVED
