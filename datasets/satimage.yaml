title: Landsat satellite
description: >-
  The kind of ground at the centre of nine pixels of a satellite image. It keeps its Statlog
  division into training and test rows.
credit: "Srinivasan; Statlog"
terms: None found

file: sat.trn
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/statlog-landsat/sat.trn
    sha256: e896dc88a960fa2404160fc4c3cb3dc53fcf4afd80ba920bf2d261bd42d12613
test_file: sat.tst
test_sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/statlog-landsat/sat.tst
    sha256: 4b9167b8a92baafafed7c8809aef86d0683a5e685c19d98d119fa6974f0f2479

target: 37
classes: true

rows: 6435
inputs: 36
fingerprint: "38697a9c75ca20450fdd7fad80bf2665"
