title: Vehicle silhouettes
description: >-
  The type of a vehicle, from its outline. This is the copy of Fernández-Delgado et al. (2014): it
  is standardised over all rows, and categories are coded as numbers.
credit: "Turing Institute, Glasgow; publications must acknowledge it"
terms: None found

file: statlog-vehicle.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/statlog-vehicle/statlog-vehicle.arff
    sha256: 5367f105fa3ed4456fd46f97b1f077b5ac54b72cc85eb12d324fc144347528b7

target: clase
classes: true

rows: 846
inputs: 18
fingerprint: "d674242eb74efdc9826ff2383765d46a"
