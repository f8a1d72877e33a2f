title: Ionosphere
description: >-
  Whether a radar return shows structure in the ionosphere. This is the copy of Fernández-Delgado et
  al. (2014): it is standardised over all rows, and categories are coded as numbers.
credit: "Space Physics Group, Johns Hopkins; donor Sigillito (1989)"
terms: None found

file: ionosphere.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/ionosphere/ionosphere.arff
    sha256: 4aa684da8ed8c37b771644bae8145c76a33f87221599edf2511d81f3ddf0e9a9

target: clase
classes: true

rows: 351
inputs: 33
fingerprint: "cfe2c34213f6806abb93c3c81cfc3414"
