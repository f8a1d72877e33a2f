title: Cardiotocography
description: >-
  The state of a foetus, from its heart rate and the mother's contractions. This is the copy of
  Fernández-Delgado et al. (2014): it is standardised over all rows, and categories are coded as
  numbers.
credit: "UCI Cardiotocography (no creator seen)"
terms: None found

file: cardiotocography-3clases.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/cardiotocography-3clases/cardiotocography-3clases.arff
    sha256: 4969b8597407ceb8c250ac6446204ce61d6fdca7315f300acfc0b6f640dd6ff2

target: clase
classes: true

rows: 2126
inputs: 21
fingerprint: "e706c425f7626627b928ed68a3c0c6c0"
