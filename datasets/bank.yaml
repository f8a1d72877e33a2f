title: Bank marketing
description: >-
  Whether a client opened a deposit after a telephone campaign. This is the copy of Fernández-
  Delgado et al. (2014): it is standardised over all rows, and categories are coded as numbers.
credit: "Moro, Laureano and Cortez (2011); citation requested"
terms: None found

file: bank.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/bank/bank.arff
    sha256: 6433af565973d7cfdf0d24e0c2ed3bbb7f336d506a01d4c3600bb2d7406b7c36

target: clase
classes: true

rows: 4521
inputs: 16
fingerprint: "c8c5d919edcd8723c9bbf239a34f6acb"
