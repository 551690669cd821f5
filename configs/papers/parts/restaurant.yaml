data:
  train: $TDSC_DATA/targeted/semeval14/Restaurants_Train.xml
  test: $TDSC_DATA/targeted/semeval14/Restaurants_Test_Gold.xml
