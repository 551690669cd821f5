"""The models of the MTTDSC and RGAT papers, and the baselines that they are compared with.

`mttdsc.py` and `rgat.py` have those two. `recurrent.py`, `layers.py` and `svm.py` have parts that
several models share. Every other file is a baseline or a family of them, and opens with its source
and its equations. No shipped model needs this folder.

In shapes, B counts windows, T their tokens, M mentions, U distinct words and P word pieces.
"""
