# Akhtar, Mishra, Sajid, Quadir, Tanveer and Arshad, ICONIP 2024 (H-RVFL): its five baselines on 21 of its
# 33 data sets. The paper reports the point of each grid with the best mean test accuracy, which is
# `select: test`. With `select: cv`, each fold chooses from the same grid on its training rows.
seed: 0
repetitions: 1
published: akhtar2024

datasets: [uci121/acute-inflammation, uci121/blood, uci121/breast-cancer, uci121/breast-cancer-wisc,
  uci121/chess-krvkp, uci121/congressional-voting, uci121/conn-bench-sonar-mines-rocks, uci121/fertility,
  uci121/haberman-survival, uci121/heart-hungarian, uci121/hepatitis, uci121/horse-colic, uci121/ionosphere,
  uci121/molec-biol-promoter, uci121/monks-1, uci121/pittsburg-bridges-T-OR-D, uci121/planning, uci121/spect,
  uci121/statlog-australian-credit, uci121/tic-tac-toe, uci121/titanic]

protocol: {folds: 4, contiguous: true, scale: minmax, scale_on: all, input_range: [0, 1]}

# ridge-elm (their RVFLwoDL) and rvfl have the paper's whole grid of 462 points. The other grids are thinned,
# so that the run takes minutes: the fuzzy networks have every second activation, and svm has no C above 100
# and is tuned on at most 800 rows.
models:
  - model: svm
    C: {from: 1e-6, to: 100, times: 100}
    gamma: {from: 1e-6, to: 1e6, times: 100}
    select: [test, cv]
    select_folds: 3
    select_rows: 800
  - &network
    model: [ridge-elm, rvfl]
    neurons: {from: 3, to: 203, step: 20}
    C: {from: 1e-6, to: 1e6, times: 100}
    activation: [sigmoid, sine, tribas, radbas, tanh, relu]
    weights: uniform
    bias: positive
    select: [test, cv]
    select_folds: 3
  - {<<: *network, model: nf-rvfl, activation: [sigmoid, tribas, tanh], rules: {from: 5, to: 45, step: 10}}
  - {<<: *network, model: if-rvfl, activation: [sigmoid, tribas, tanh], sigma: {from: 1e-6, to: 1e6, times: 100}}

table:
  - title: Tuned on the test rows, as in the paper
    stat: mean
    rows: {select: test}
    columns: model
    reported: true
  - {title: Tuned on the training rows, stat: mean, rows: {select: cv}, columns: model, bold_best: true}
