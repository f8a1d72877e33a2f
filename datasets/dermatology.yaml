title: Dermatology
description: >-
  Which of six skin diseases a patient has. This is the copy of Fernández-Delgado et al. (2014): it
  is standardised over all rows, and categories are coded as numbers.
credit: "Ilter and Guvenir"
terms: None found

file: dermatology.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/dermatology/dermatology.arff
    sha256: 1fd24fe248b2189580d17485070f8e344152599689c2ed145a440b56fecddd8a

target: clase
classes: true

rows: 366
inputs: 34
fingerprint: "c1f3de9817c6b9aab5b75a7079e92f75"
