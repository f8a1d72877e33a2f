# A small run with every kind of figure, and with labels that must stay text in every format.
name: "<i>awkward</i> & co"
repetitions: 3

datasets:
  - {name: "../../up $a_b$", card: diabetes}
  - {name: "=SUM(A1)", card: diabetes, train: 100}

models:
  - {model: elm, label: "<b>a_b</b> & 5% | $x$", neurons: [5, 20]}
  - {model: bayes-committee, label: "=1+1", neurons: [5, 20], members: [2, 4]}
  - {model: bayes-elm, label: "_\\frac{$}{^} ~#1 <script>alert(1)</script>", neurons: 10}
  - {model: anhna-gpso, label: "../swarm", select_on: [test, validation], population: 4, generations: 3}
  - {model: ridge-elm, label: "@tuned #1 & $", neurons: 10, C: [0.001, 0.002, 0.003], select: loo}
  - model: elm-bip
    label: "Größe λ 模型, a label long enough to need more than one line wherever it is printed"
    neurons: 10

table:
  - {bold_best: true}
  - {columns: model, measures: [train, test], spread: true}
