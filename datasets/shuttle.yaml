title: Shuttle
description: >-
  The state of a space shuttle's radiators. Some classes are very rare. It keeps its Statlog
  division into training and test rows.
credit: "Catlett and NASA, through Statlog"
terms: None found

file: shuttle.trn
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/statlog-shuttle/shuttle.trn
    sha256: 87b24ee9fb5137e1d417659cf905d84d0e15342bbaa60770f1ae83da1a38200a
test_file: shuttle.tst
test_sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/statlog-shuttle/shuttle.tst
    sha256: f776934a628d9b94c482cb058a76ddaa63823e0f74aec065813c9dff3b89d661

target: 10
classes: true

rows: 58000
inputs: 9
fingerprint: "c3d88776cf25631e995f53ddbc2d894b"
