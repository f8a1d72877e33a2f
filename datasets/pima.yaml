title: Pima Indians diabetes
description: >-
  Whether a woman of Pima heritage has diabetes, from medical measurements. This is the copy of
  Fernández-Delgado et al. (2014): it is standardised over all rows, and categories are coded as
  numbers.
credit: "National Institute of Diabetes and Digestive and Kidney Diseases; donor Sigillito"
terms: None found

file: pima.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/pima/pima.arff
    sha256: b502fb0358532e01257f061374abc0362bf228472435149ea9aff5c9b830fbe0

target: clase
classes: true

rows: 768
inputs: 8
fingerprint: "1fb6635801bea42e481bb6e1a6b5e661"
