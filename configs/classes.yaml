# Every data set with classes, at a size that a kernel can solve whole. Nothing is selected on the test set.
seed: 0
repetitions: 5

datasets: [banana, bank, blood, car, contrac, credit, ctg, dermatology, dna, ecoli, german, glass, heart,
  ionosphere, krvkp, led, letter, magic, oocytes, page_blocks, pima, satimage, segment, shuttle, sonar,
  spambase, splice, tic_tac_toe, vehicle, wdbc, wine, yeast]

protocol:
  train: 0.7
  subsample: 1000
  max_test: 3000
  scale: standard

metrics: [log_loss]

models:
  - stacked-committee
  - model: kernel-elm
    C: &costs [0.015625, 0.0625, 0.25, 1, 4, 16, 64, 256, 1024, 4096, 16384]
    relative_gamma: [0.0625, 0.25, 0.5, 1, 2, 4]
    select: loo
  - {model: [ridge-elm, rvfl], neurons: 400, C: *costs, select: loo}
  - {model: [deep-rvfl, ed-rvfl], C: *costs, select: loo}
  # Its nodes are small, so it needs a weak penalty. Its authors' code has C = 2^30, where this grid ends.
  - {model: bls, C: {from: 0.015625, to: 1073741824, times: 4}, select: loo}
  - {model: svm, C: [1, 10, 100], gamma: [0.005, 0.02, 0.08, 0.32], select: cv, select_folds: 3}
  - {model: random-forest, n_estimators: 300}
  - catboost

table:
  - &scores {title: Classes, stat: mean, columns: model, bold_best: true, wins: true}
  - {<<: *scores, metric: log_loss}
  - {title: Classes, metric: seconds, stat: mean, columns: model}
