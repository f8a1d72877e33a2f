title: E. coli
description: >-
  Where in the cell a bacterium's protein is found. This is the copy of Fernández-Delgado et al.
  (2014): it is standardised over all rows, and categories are coded as numbers.
credit: "Nakai; donor Horton (1996)"
terms: None found

file: ecoli.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/ecoli/ecoli.arff
    sha256: 15518cef57f13b2cf343c637764a259d55ffbf4d699e2bb3be8063056f4d9c85

target: clase
classes: true

rows: 336
inputs: 7
fingerprint: "9b26948cfd4d7e4f1cf6437466f9646c"
