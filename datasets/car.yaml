title: Car evaluation
description: >-
  How acceptable a car is by a fixed set of rules. The labels have no noise. This is the copy of
  Fernández-Delgado et al. (2014): it is standardised over all rows, and categories are coded as
  numbers.
credit: "Bohanec and Zupan (1997)"
terms: None found

file: car.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/car/car.arff
    sha256: 87f41b7751175db0cd8f1c916ac9c9ece20319f7b87ea45c82621640e3f85688

target: clase
classes: true

rows: 1728
inputs: 6
fingerprint: "556245c6aba0efda18064bd6a277412c"
