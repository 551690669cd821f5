# MiniLM stands in for bert-base, at an eighth of the cost.
model:
  encoder: sentence-transformers/all-MiniLM-L6-v2
training:
  members: 1
  epochs: 2
  batch_size: 16
  encoder_learning_rate: 0.0001
  balance_classes: true
  average_weights: true
