title: German credit
description: >-
  Whether a borrower is a good or a bad risk. This is the copy of Fernández-Delgado et al. (2014):
  it is standardised over all rows, and categories are coded as numbers.
credit: "Hofmann, Universitaet Hamburg"
terms: None found

file: statlog-german-credit.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/statlog-german-credit/statlog-german-credit.arff
    sha256: 5dccad459d980ef08fd28e2859d88ac9970aae550df393b7f6e28583940bc4ca

target: clase
classes: true

rows: 1000
inputs: 24
fingerprint: "59e25600f283115b864a3835d9885c11"
