title: Image segmentation
description: >-
  What a patch of an outdoor photograph shows. This is the copy of Fernández-Delgado et al. (2014):
  it is standardised over all rows, and categories are coded as numbers. Many rows repeat an earlier
  one.
credit: "Vision Group, University of Massachusetts (1990)"
terms: None found

file: statlog-image.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/statlog-image/statlog-image.arff
    sha256: 59ec5273719c216c3833d459913e8348c669742b28fc598e9577840808de214b

target: clase
classes: true

rows: 2310
inputs: 18
fingerprint: "733c4934fc9df4950727886accbe1d1f"
