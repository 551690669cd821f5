# To use GloVe, give the path of its text file here.
features:
  vectors: en_core_web_lg
  vocabulary_size: 100000
