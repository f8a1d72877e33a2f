title: Glass
description: >-
  The type of a piece of glass, from its refractive index and its oxides. This is the copy of
  Fernández-Delgado et al. (2014): it is standardised over all rows, and categories are coded as
  numbers.
credit: "German; donor Spiehler (1987)"
terms: None found

file: glass.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/glass/glass.arff
    sha256: a498d8a7e0cec592d5827818dfcc25c0ad6f952a0c4d0e425c6f812ed69b0fb9

target: clase
classes: true

rows: 214
inputs: 9
fingerprint: "dc8ea879c8e71afa9b481a27bb49c408"
