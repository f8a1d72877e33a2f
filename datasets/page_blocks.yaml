title: Page blocks
description: >-
  What a block of a scanned page holds. This is the copy of Fernández-Delgado et al. (2014): it is
  standardised over all rows, and categories are coded as numbers.
credit: "Malerba (1995)"
terms: None found

file: page-blocks.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/page-blocks/page-blocks.arff
    sha256: cb6807c7490d3387983591f742a884636bf5dd83e5162458e965bbb2ecd33047

target: clase
classes: true

rows: 5473
inputs: 10
fingerprint: "ee87848da72626097df2863bbe611c96"
