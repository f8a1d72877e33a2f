# The field's ELM methods on the nine benchmark sets, each tuned on training rows alone.
# The splits are the leaderboard's. docs/benchmarks.md says what the run shows.
seed: 0
repetitions: 10

datasets: [abalone, add10, autompg, autoprice, bodyfat, delta_elevators, housing, machine_cpu, parkinsons]

protocol:
  train: 0.5
  scale: standard

models:
  - ridge
  - {model: [elm, os-elm], neurons: [10, 20, 40, 80, 160], select: loo}
  - model: [ridge-elm, rvfl]
    neurons: [100, 400]
    C: &costs [0.015625, 0.0625, 0.25, 1, 4, 16, 64, 256, 1024, 4096]
    select: loo
  - {model: [ed-rvfl, elm-bip, elm-ip], C: *costs, select: loo}
  - {model: kernel-elm, C: *costs, relative_gamma: [0.0625, 0.125, 0.25, 0.5, 1, 2, 4], select: loo, select_rows: 1000}
  - op-elm
  - bayes-elm
  - {model: [weighted-elm, robust-elm], C: *costs, select: cv, select_folds: 3}
  # Each search scores 20 candidates in each of 61 generations. The group search's best member tries three.
  - {model: [e-elm, sae-elm, pso-elm], population: 20, <<: &search {generations: 60, search_rows: 500}}
  - {model: gso-elm, population: 18, <<: *search}
  - {model: [anhna-de, anhna-gpso, anhna-lpso, robust-anhna], population: 20, <<: *search}
  - {model: anhna, label: anhna-sade, optimiser: sade, population: 20, <<: *search}
  - {model: anhna, label: anhna-gso, optimiser: gso, population: 18, <<: *search}
  - model: [mean-committee, ls-committee, bayes-committee, ridge-committee, lasso-committee, elastic-net-committee]
    neurons: 60
    members: 100

table:
  - {title: The field, metric: rmse, columns: dataset, wrap: 5, bold_best: true, wins: true}
  - {title: The field, metric: seconds, columns: dataset, wrap: 5}
