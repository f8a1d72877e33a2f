title: Wine
description: >-
  The cultivar of an Italian wine, from its chemistry. This is the copy of Fernández-Delgado et al.
  (2014): it is standardised over all rows, and categories are coded as numbers.
credit: "Forina et al.; donor Aeberhard"
terms: None found

file: wine.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/wine/wine.arff
    sha256: 06f96a3971c19cf66870b0f2455f08dfcfdbc811858fc58686a7035e24588560

target: clase
classes: true

rows: 178
inputs: 13
fingerprint: "7691f0cd0e694e95af546915e1a3d4af"
