# The robust methods and their plain twins on the ANHNA paper's four sets, as more training targets are spoilt.
# The test rows stay clean. docs/benchmarks.md says what the run shows.
seed: 0
repetitions: 10

datasets: [autompg, machine_cpu, bodyfat, housing]

protocol:
  train: 0.7
  scale: standard
  outliers: [0, 0.1, 0.2, 0.3]

models:
  - {model: [ridge-elm, weighted-elm], C: 0.1}
  - {model: robust-elm, loss: [l1, huber, bisquare, cauchy, welsch], C: 0.1}
  - {model: [anhna, robust-anhna], population: 20, generations: 25}
  - {model: bayes-committee, neurons: 60, members: 100}

table:
  - {title: Outliers, metric: rmse, columns: outliers, bold_best: true}
  - {title: Outliers, metric: seconds, columns: outliers}
