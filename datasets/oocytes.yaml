title: Hake oocytes
description: >-
  Whether a hake's egg cell shows its nucleus, from the texture of its image. This is the copy of
  Fernández-Delgado et al. (2014): it is standardised over all rows, and categories are coded as
  numbers.
credit: "Gonzalez-Rufino et al. (2013); not a UCI set"
terms: None found

file: oocytes_merluccius_nucleus_4d.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/oocytes_merluccius_nucleus_4d/oocytes_merluccius_nucleus_4d.arff
    sha256: 7f3c5bdf12ed0568bb567843259f58065b19bb20c03a02e17d8336b42dd7c673

target: clase
classes: true

rows: 1022
inputs: 41
fingerprint: "9e1218ba13683cf98b7da8842ff65403"
