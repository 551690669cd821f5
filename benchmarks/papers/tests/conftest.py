"""These test the code that rebuilds the papers' tables, with the miniature models of tests/."""

from tests.conftest import config_for, tiny_bundle, tiny_config, tiny_encoder, tiny_parser

__all__ = ["config_for", "tiny_bundle", "tiny_config", "tiny_encoder", "tiny_parser"]
