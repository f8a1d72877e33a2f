title: Diabetes
description: >-
  The progress of diabetes after a year, from ten baseline measurements. It is the copy that comes
  with scikit-learn, in its original units, so it needs no download.
credit: Efron, Hastie, Johnstone and Tibshirani (2004)
terms: Distributed with scikit-learn

builtin: diabetes

columns: [age, sex, bmi, bp, s1, s2, s3, s4, s5, s6, progression]
target: progression

rows: 442
inputs: 10
fingerprint: "1e88a4fc91f75e9846f1c2574a1f02bc"
