data:
  train: $TDSC_DATA/targeted/semeval14/Laptop_Train_v2.xml
  test: $TDSC_DATA/targeted/semeval14/Laptops_Test_Gold.xml
