# Freire and Barreto, "A new model selection approach for the ELM network using metaheuristic optimization".
# As anhna, but the search is scored on held-out training rows. Scaling still uses all rows.
# docs/searches.md lists the choices that the paper leaves open.
seed: 0
repetitions: 50
published: anhna

datasets:
  - {name: autompg, train: 273}
  - {name: machine_cpu, train: 143}
  - {name: bodyfat, train: 176}
  - {name: housing, train: 354}

protocol:
  train: 0.7  # for data sets without a count of their own
  scale: minmax
  scale_on: all
  input_range: [-0.9, 0.9]
  target_range: [0.1, 0.9]

models:
  - {model: [anhna-de, anhna-gpso, anhna-lpso], select_on: validation}
  # Each size is the largest that any of the paper's ANHNA runs found on that data set.
  - {model: [elm, elm-bip], weights: uniform, bias: 1, neurons: 64, datasets: [autompg, bodyfat]}
  - {model: [elm, elm-bip], weights: uniform, bias: 1, neurons: 53, datasets: [machine_cpu]}
  - {model: [elm, elm-bip], weights: uniform, bias: 1, neurons: 71, datasets: [housing]}

table:
  title: ANHNA (the layout of the paper's Table 1)
  metric: rmse
  stat: mean
  spread: true
  measures: [train, test, neurons]
  columns: dataset
  wrap: 2
  digits: 4
  names:
    autompg: Autompg
    machine_cpu: Machine CPU
    bodyfat: Bodyfat
    housing: Boston Housing
    anhna-de: ANHNA/DE
    anhna-gpso: ANHNA/g-PSO
    anhna-lpso: ANHNA/l-PSO
    elm: ELM
    elm-bip: ELM/BIP
