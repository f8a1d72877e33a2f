title: Contraceptive method
description: >-
  The kind of contraception that a couple uses, from a survey. This is the copy of Fernández-Delgado
  et al. (2014): it is standardised over all rows, and categories are coded as numbers. Many rows
  repeat an earlier one.
credit: "Lim (1997)"
terms: None found

file: contrac.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/contrac/contrac.arff
    sha256: 20f8185af1d292ee65206b958a007d409b58c861ee2e31e42f2c6d46dafe813c

target: clase
classes: true

rows: 1473
inputs: 9
fingerprint: "c4c049302a4b53518070e7f0a8070780"
