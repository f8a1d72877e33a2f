title: Chess endgames
description: >-
  Whether White can win a chess endgame. The labels have no noise. This is the copy of Fernández-
  Delgado et al. (2014): it is standardised over all rows, and categories are coded as numbers.
credit: "Shapiro; donor Holte (1989)"
terms: None found

file: chess-krvkp.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/chess-krvkp/chess-krvkp.arff
    sha256: 4df52dc672f75ce6145119133e4b1f31303bed22ee2e590693005795a1078778

target: clase
classes: true

rows: 3196
inputs: 36
fingerprint: "95ff46531003095ce327adc783aa8047"
