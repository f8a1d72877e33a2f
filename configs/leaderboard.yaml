# Every model on the same splits, under the committee paper's protocol. Nothing is selected on the test set.
seed: 0
repetitions: 20

datasets:
  - abalone
  - add10
  - autompg
  - autoprice
  - bodyfat
  - delta_elevators
  - housing
  - machine_cpu
  - parkinsons
  # A flexible model wins on parkinsons by recognising the patient. Here it meets new ones.
  - {name: parkinsons_by_subject, card: parkinsons, group: "subject#"}

protocol:
  train: 0.5
  scale: standard

models:
  - {model: [elm, elm-bip, bayes-elm], neurons: 60}
  - model: [mean-committee, ls-committee, bayes-committee, ridge-committee, lasso-committee]
    neurons: 60
    members: 100
  - {model: [anhna-gpso, e-elm], search_rows: 500}
  - tuned-committee
  - stacked-committee
  - ridge
  - {model: svr, C: [1, 10, 100], gamma: [0.01, 0.05, 0.25], select: cv, select_folds: 3, select_rows: 1000}
  - extra-trees
  - boosting
  - {model: gp-ard, datasets: [autompg, autoprice, bodyfat, housing, machine_cpu]}

table:
  - {title: Leaderboard, columns: dataset, wrap: 5, bold_best: true, wins: true}
  - title: Leaderboard
    measures: coverage
    rows: {model: [bayes-elm, bayes-committee, tuned-committee, stacked-committee, gp-ard]}
    columns: model
  - {title: Leaderboard, metric: seconds, columns: dataset, wrap: 5}
