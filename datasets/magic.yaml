title: MAGIC telescope
description: >-
  Whether a simulated air shower came from a gamma ray or a hadron. This is the copy of Fernández-
  Delgado et al. (2014): it is standardised over all rows, and categories are coded as numbers.
credit: "Bock, MAGIC project; donor Savicky"
terms: None found

file: magic.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/magic/magic.arff
    sha256: 693a99a5f580026e33c3b8403083cc52e86d69fc96c8436ecdd22a8e9c592ea1

target: clase
classes: true

rows: 19020
inputs: 10
fingerprint: "181a94723877a2b1994bc06039cb730e"
