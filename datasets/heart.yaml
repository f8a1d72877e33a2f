title: Statlog heart
description: >-
  Whether a patient has heart disease. This is the copy of Fernández-Delgado et al. (2014): it is
  standardised over all rows, and categories are coded as numbers.
credit: "Statlog (no creator seen)"
terms: None found

file: statlog-heart.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/statlog-heart/statlog-heart.arff
    sha256: 5f5880e17caeab4b7fab45573b0e42452502880bf3faf24f9c633ddf5bc41a81

target: clase
classes: true

rows: 270
inputs: 13
fingerprint: "501ee7e0b3806bd10fee5ed7dfbcbd50"
