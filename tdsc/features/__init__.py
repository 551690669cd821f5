"""From text to tensors: the one featuriser that training and scoring share."""
