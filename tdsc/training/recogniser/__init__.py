"""Trains the entity recogniser that ships in the package.

python -m tdsc.training.recogniser $TDSC_DATA OUTPUT
"""
