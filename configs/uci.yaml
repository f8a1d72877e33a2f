# The UCI regression suite on its standard splits, as published work on predictive uncertainty uses it.
seed: 0
repetitions: 20

datasets:
  - housing
  - concrete
  - energy
  - kin8nm
  - naval
  - power
  - {name: protein, repetitions: 5}
  - wine_red
  - yacht

protocol:
  splits: uci
  scale: standard

metrics: [log_likelihood]
published: uci

models:
  - stacked-committee
  - tuned-committee
  - {model: bayes-committee, neurons: 60, members: 100}
  # Its time grows with the cube of the rows, so it runs on the five small sets.
  - model: kernel-elm
    C: [0.015625, 0.0625, 0.25, 1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576]
    relative_gamma: [0.0625, 0.25, 0.5, 1, 2, 4]
    select: loo
    datasets: [housing, concrete, energy, wine_red, yacht]

table:
  - &scores
    title: UCI suite
    metric: rmse
    stat: mean
    units: original
    digits: 2
    columns: dataset
    reported: true
  - {<<: *scores, metric: log_likelihood}
  - {title: UCI suite, metric: seconds, stat: mean, digits: 1, columns: dataset}
