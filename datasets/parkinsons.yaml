title: Parkinsons
description: >-
  The motor score of people with Parkinson's disease, from recordings of their voice. The rows come
  from 42 people, so a random split puts each person on both sides; group by subject# to keep them
  apart. The total score, which includes the target, is left out.
credit: Tsanas and Little (2009)
terms: CC BY 4.0, from the UCI Machine Learning Repository

file: parkinsons_updrs.data
sources:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/parkinsons/telemonitoring/parkinsons_updrs.data
    sha256: f2c7d5025dec4e92e7feae367a5f7ccf58789a10ac6b54bdf15976c599f9dd39
  - url: https://raw.githubusercontent.com/behnazrzf/Parkinson-s_Telemonitoring/f603774b38bfc967f20b4752bec4b6f872917d98/data/parkinsons_updrs.data
    sha256: f2c7d5025dec4e92e7feae367a5f7ccf58789a10ac6b54bdf15976c599f9dd39
openml: 4531

columns: ["subject#", age, sex, test_time, motor_UPDRS, total_UPDRS, "Jitter(%)", "Jitter(Abs)",
  "Jitter:RAP", "Jitter:PPQ5", "Jitter:DDP", Shimmer, "Shimmer(dB)", "Shimmer:APQ3", "Shimmer:APQ5",
  "Shimmer:APQ11", "Shimmer:DDA", NHR, HNR, RPDE, DFA, PPE]
header: true
target: motor_UPDRS
drop: ["subject#", total_UPDRS]

rows: 5875
inputs: 19
fingerprint: "20566d4c3880701f437f9ff6b86e3b1b"
