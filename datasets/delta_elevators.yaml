title: Delta elevators
description: >-
  The change in the control of an aircraft's elevators, from its state of flight.
credit: Camacho; from Torgo's collection of regression data
terms: None found

file: delta_elevators.data
sources:
  - url: https://raw.githubusercontent.com/microsoft/reliableAI/9a8bd7df729fa5cea92b9c937a53e1db652f8ec0/XAI/pureGAM/realdata/ga2m/deltaElevators/delta_elevators.data
    sha256: ee49fdcaa4e5e019b0e649bc201c820b03d910c410563249097d0c2f790757e9
openml: 198

columns: [climbRate, Altitude, RollRate, curRoll, diffClb, diffDiffClb, Se]
target: Se

rows: 9517
inputs: 6
fingerprint: "4984153ecee594fce24d2fbe53130169"
