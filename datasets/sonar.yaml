title: Sonar
description: >-
  Whether a sonar echo came from a metal cylinder or a rock. This is the copy of Fernández-Delgado
  et al. (2014): it is standardised over all rows, and categories are coded as numbers.
credit: "Gorman and Sejnowski"
terms: None found

file: conn-bench-sonar-mines-rocks.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/conn-bench-sonar-mines-rocks/conn-bench-sonar-mines-rocks.arff
    sha256: 71c3ce09b6c3cd9a029418f91ef13c4a292f2b8aa82de9809adb3f0a6a162de8

target: clase
classes: true

rows: 208
inputs: 60
fingerprint: "c138876dba7d30b0feb622a5951ce1df"
