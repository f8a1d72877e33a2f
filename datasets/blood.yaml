title: Blood transfusion
description: >-
  Whether a donor gave blood again. This is the copy of Fernández-Delgado et al. (2014): it is
  standardised over all rows, and categories are coded as numbers. Many rows repeat an earlier one.
credit: "Yeh (2008)"
terms: None found

file: blood.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/blood/blood.arff
    sha256: 755f501ea07341f845196139f1b0c834dbd39ff33c023d6fed548f95eb5e3c26

target: clase
classes: true

rows: 748
inputs: 4
fingerprint: "95cd806d4f291926110edb70607f74f1"
