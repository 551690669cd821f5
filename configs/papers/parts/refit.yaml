# For the corpus on which the settings, epochs included, were chosen: train on all of it.
data:
  dev_share: 0
training:
  members: 4
