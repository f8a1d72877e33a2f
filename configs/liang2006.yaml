# Liang, Huang, Saratchandran and Sundararajan, the OS-ELM paper, IEEE Trans. Neural Networks 17(6), 2006.
# The regression sets of its Tables I and V, and the series of its Table VII.
# docs/reproduction.md lists the readings.
seed: 0
repetitions: 50
published: liang2006

datasets:
  - {name: autompg, train: 320}
  - {name: abalone, train: 3000}
  - {name: california, train: 8000}
  - mackey_glass

protocol:
  scale: minmax
  scale_on: all
  input_range: [0, 1]
  target_range: [0, 1]

models:
  - &online
    model: os-elm
    activation: [sigmoid, rbf]
    chunk: [1, 20]
    neurons: 25
    datasets: [autompg, abalone]
  - {<<: *online, neurons: 50, datasets: [california]}
  - {<<: *online, neurons: 120, datasets: [mackey_glass]}
  # The paper's batch ELM: the same nodes, with all rows in one chunk.
  - {<<: *online, label: batch, chunk: 10000}
  - {<<: *online, label: batch, chunk: 10000, neurons: 50, datasets: [california]}
  - {<<: *online, label: batch, chunk: 10000, neurons: 120, datasets: [mackey_glass]}

table:
  title: OS-ELM and the batch ELM
  metric: rmse
  stat: mean
  measures: [seconds, train, test]
  columns: activation
  digits: 4
  names: {autompg: Auto-MPG, abalone: Abalone, california: California housing, mackey_glass: Mackey-Glass,
    batch: ELM, os-elm: OS-ELM}
