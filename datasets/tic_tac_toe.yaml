title: Tic-tac-toe
description: >-
  Whether the first player has won a finished game. The labels have no noise. This is the copy of
  Fernández-Delgado et al. (2014): it is standardised over all rows, and categories are coded as
  numbers.
credit: "Aha (1991)"
terms: None found

file: tic-tac-toe.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/tic-tac-toe/tic-tac-toe.arff
    sha256: 3c2a174f2ba5596efeb54d0f5d5c6a82bd50e576bed545136a6c0f2dd6d765e6

target: clase
classes: true

rows: 958
inputs: 9
fingerprint: "0bd65dd247bb8ae7a6e76eca0f04c707"
