title: Airfoil
description: >-
  The sound pressure, in decibels, of aerofoil sections in a wind tunnel, from the frequency, the
  angle of attack, the chord, the air speed and the thickness of the boundary layer. The file has no
  header, so the names of the columns are ours.
credit: Brooks, Pope and Marcolini (1989)
terms: CC BY 4.0, as TabArena records it

file: airfoil_self_noise.dat
sources:
  - url: https://raw.githubusercontent.com/gykovacs/common_datasets/2ba3514b837a612d786377f9e3eb1fd780b5ed9b/common_datasets/data/regression/airfoil/airfoil_self_noise.dat.txt
    sha256: 10ee06e6cfb27dae6b44213d421d217012fb1f9b697592e73a4e4016b52d425f
openml: 44957

columns: [frequency, angle, chord, velocity, thickness, sound_pressure]
target: sound_pressure

rows: 1503
inputs: 5
fingerprint: "dbc3e66fc617cf28b1e4bf4c53356e68"
