# An SVM has no random start, so one member is all that there is.
extends: vectors.yaml
training:
  members: 1
