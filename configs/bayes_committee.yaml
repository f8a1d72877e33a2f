# Martínez-Martínez et al., "Bayesian Regularized Committee of Extreme Learning Machine": Tables 1 and 2.
# docs/committees.md lists the choices that the paper leaves open.
seed: 0
repetitions: 50
published: bayes_committee

datasets: [abalone, add10, autompg, autoprice, delta_elevators, housing, parkinsons]

protocol:
  train: 0.5
  scale: standard

models:
  - model: [best-member, ls-committee]
    neurons: &sizes {from: 20, to: 100, step: 20}
    members: *sizes
  - {model: bayes-committee, neurons: *sizes, members: *sizes, intervals: paper}

table:
  - title: Data sets (the paper's Table 1)
    show: datasets
    names: &names
      abalone: Abalone
      add10: Add10
      autompg: Auto
      autoprice: Autoprice
      delta_elevators: Delta elev.
      housing: Housing
      parkinsons: Parkinson
      best-member: Min.
      ls-committee: LS
      bayes-committee: Bayes.
  - &table2
    title: Committees (the paper's Table 2)
    metric: mae
    stat: median
    rows: {neurons: [20, 60, 100]}
    columns: members
    wins: true
    names: *names
  - {<<: *table2, title: Committees, metric: rmse}
