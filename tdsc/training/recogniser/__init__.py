"""Trains the entity recognisers that ship in the package.

python -m tdsc.training.recogniser $TDSC_DATA OUTPUT
python -m tdsc.training.recogniser.multilingual $TDSC_DATA OUTPUT
"""
