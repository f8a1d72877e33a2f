# Liang, Huang, Saratchandran and Sundararajan, the OS-ELM paper, IEEE Trans. Neural Networks 17(6), 2006.
# The classification sets of its Table VI. docs/reproduction.md lists the readings.
seed: 0
repetitions: 50
published: liang2006_classes

datasets:
  - {name: segment, train: 1500}
  - satimage
  - dna

protocol:
  scale: minmax
  scale_on: all
  input_range: [-1, 1]

models:
  - &segment
    model: os-elm
    activation: [sigmoid, rbf]
    chunk: [1, 20]
    neurons: 180
    widths: [[3, 11]]
    datasets: [segment]
  - &satimage {<<: *segment, neurons: 400, widths: [[0.2, 4.2]], datasets: [satimage]}
  - &dna {<<: *segment, neurons: 200, widths: [[20, 60]], datasets: [dna]}
  # The paper's batch ELM: the same nodes, with all rows in one chunk.
  - {<<: *segment, label: batch, chunk: 10000}
  - {<<: *satimage, label: batch, chunk: 10000}
  - {<<: *dna, label: batch, chunk: 10000}

table:
  title: OS-ELM and the batch ELM
  stat: mean
  measures: [seconds, train, test]
  columns: activation
  names: {batch: ELM, os-elm: OS-ELM}
