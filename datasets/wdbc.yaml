title: Breast cancer (diagnostic)
description: >-
  Whether a breast mass is malignant, from images of its cell nuclei. This is the copy of Fernández-
  Delgado et al. (2014): it is standardised over all rows, and categories are coded as numbers.
credit: "Wolberg, Street et al., University of Wisconsin"
terms: None found

file: breast-cancer-wisc-diag.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/breast-cancer-wisc-diag/breast-cancer-wisc-diag.arff
    sha256: c62bdad62a91167ec8e3887de02ae72367baaa4fc6139e4af65ad06970f9b919

target: clase
classes: true

rows: 569
inputs: 30
fingerprint: "f9bd83fd46133f9d969e4f5981eea9ec"
