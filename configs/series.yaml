# Three classic series, near and far ahead. Each of four origins tests the next twentieth of a series.
seed: 0
repetitions: 4

datasets:
  - {name: airline, lags: 13, horizon: [1, 3, 12]}
  - {name: sunspots, lags: 24, horizon: [1, 12]}
  - {name: melbourne, lags: 14, horizon: [1, 7], missing: impute}

protocol:
  train: 0.8
  origins: 4

metrics: [mase]

models:
  - naive
  - seasonal-naive
  - ridge
  - {model: rvfl, C: [0.001, 0.01, 0.1, 1, 10], select: cv}
  - {model: esn, C: [0.001, 0.01, 0.1, 1, 10], select: cv}
  - stacked-committee
  - kalman-committee

table:
  - &scores {title: Series, metric: rmse, stat: mean, units: original, digits: 2, columns: model, bold_best: true}
  - {<<: *scores, metric: mase}
  - {title: Series, measures: coverage, stat: mean, rows: {model: [stacked-committee, kalman-committee]}, columns: model}
