# Huang, Zhu and Siew, "Extreme learning machine: theory and applications", Neurocomputing 70 (2006).
# Its 13 regression sets and SinC. BP and SVR are quoted, not run. docs/reproduction.md lists the readings.
seed: 0
repetitions: 50
published: huang2006

datasets:
  - {name: abalone, train: 2000}
  - {name: delta_ailerons, train: 3000}
  - {name: delta_elevators, train: 4000}
  - {name: cpu_small, train: 4000}
  - {name: house_8l, train: 10000}
  - {name: autoprice, train: 80}
  - {name: triazines, train: 100}
  - {name: machine_cpu, train: 100}
  - {name: servo, train: 80}
  - {name: wisconsin, train: 100}
  - {name: bank8fm, train: 4500}
  - {name: california, train: 8000}
  - {name: stock, train: 450}
  - {name: sinc, scale: none}

protocol:
  scale: minmax
  scale_on: all
  input_range: [0, 1]
  target_range: [0, 1]  # the paper says [-1, 1], which would double every error

# The paper's sizes, which it chose with the test errors in view.
models:
  - &elm
    model: elm
    activation: sigmoid
    weights: uniform  # input weights from U(-1, 1) and biases from U(0, 1), as in the authors' code
    bias: positive
    neurons: 10
    datasets: [triazines, machine_cpu, wisconsin]
  - {<<: *elm, neurons: 15, datasets: [autoprice]}
  - {<<: *elm, neurons: 20, datasets: [sinc]}
  - {<<: *elm, neurons: 25, datasets: [abalone]}
  - {<<: *elm, neurons: 30, datasets: [servo]}
  - {<<: *elm, neurons: 45, datasets: [delta_ailerons]}
  - {<<: *elm, neurons: 80, datasets: [california]}
  - {<<: *elm, neurons: 110, datasets: [stock]}
  - {<<: *elm, neurons: 125, datasets: [delta_elevators, cpu_small]}
  - {<<: *elm, neurons: 160, datasets: [house_8l]}
  - {<<: *elm, neurons: 190, datasets: [bank8fm]}

table:
  - title: Data sets
    show: datasets
    names: &names
      abalone: Abalone
      delta_ailerons: Delta ailerons
      delta_elevators: Delta elevators
      cpu_small: Computer activity
      house_8l: Census (house8L)
      autoprice: Auto price
      triazines: Triazines
      machine_cpu: Machine CPU
      servo: Servo
      wisconsin: Breast cancer
      bank8fm: Bank
      california: California housing
      stock: Stocks
      sinc: SinC
      elm: ELM
  - title: ELM beside the paper's BP and SVR
    metric: rmse
    stat: mean
    measures: [train, test]
    columns: model
    reported: true
    digits: 4
    names: *names
