"""The models that the MTTDSC paper compares itself with."""
