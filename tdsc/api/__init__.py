"""The objects behind `tdsc.load` and `tdsc.open_store`."""
