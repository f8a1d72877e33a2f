title: Abalone
description: >-
  The number of shell rings, and so the age, of abalone from their size and weight. Sex is one
  input, coded M 1, F -1 and I (infant) 0.
credit: Nash, Sellers, Talbot, Cawthorn and Ford (1994)
terms: CC BY 4.0, from the UCI Machine Learning Repository

file: abalone.data
sources:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/abalone/abalone.data
    sha256: de37cdcdcaaa50c309d514f248f7c2302a5f1f88c168905eba23fe2fbc78449f
  - url: https://raw.githubusercontent.com/Mahi-Mai/UCI-Abalone-Data-Project/ded43f63c5116d7c73307ea1f03100e56414bfe2/abalone.data
    sha256: de37cdcdcaaa50c309d514f248f7c2302a5f1f88c168905eba23fe2fbc78449f
openml: 183

columns: [sex, length, diameter, height, whole_weight, shucked_weight, viscera_weight, shell_weight,
  rings]
target: rings
codes:
  sex: {M: 1, F: -1, I: 0}

rows: 4177
inputs: 8
fingerprint: "34d9bcd38f581d3e64db014034eeb7d1"
