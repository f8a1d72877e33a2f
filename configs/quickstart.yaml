# A first run that needs no download. `elmbench init` copies this file for you to edit.
repetitions: 5

datasets:
  - add10
  - diabetes
  # - {path: my_data.csv, target: price}

protocol:
  train: 0.5
  scale: standard

models:
  - {model: elm, neurons: 60}
  - model: [mean-committee, ls-committee, bayes-committee]
    neurons: 60
    members: 40
  # - {model: "my_model.py:MyModel", params: {depth: [2, 4]}, select: cv}
