title: LED display
description: >-
  The digit on a simulated display whose seven segments are sometimes wrong. This is the copy of
  Fernández-Delgado et al. (2014): it is standardised over all rows, and categories are coded as
  numbers. Many rows repeat an earlier one.
credit: "Breiman, Friedman, Olshen and Stone (1984); donor Aha"
terms: None found

file: led-display.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/led-display/led-display.arff
    sha256: 14241d5ad71d7fc32e6f9e6c93d3d14f7b3fc8be28ca84b5d4f56c46c1beebda

target: clase
classes: true

rows: 1000
inputs: 7
fingerprint: "59945890bbab91dfe0cf7148046bc7ef"
