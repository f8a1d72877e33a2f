title: Yeast
description: >-
  Where in the cell a yeast protein is found. This is the copy of Fernández-Delgado et al. (2014):
  it is standardised over all rows, and categories are coded as numbers.
credit: "Nakai; donor Horton (1996)"
terms: None found

file: yeast.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/yeast/yeast.arff
    sha256: 2e53ca4fc3d490010ee5c1215cffb4ebb23484a14643a6797c29b686a98995c7

target: clase
classes: true

rows: 1484
inputs: 8
fingerprint: "1001dbeb8be8fd093bae8226d9bbb506"
