# Fernández-Delgado, Cernadas, Barro and Amorim, JMLR 15, 2014, on their four splits of 21 data sets.
# They tuned with test rows in view. Here each model is tuned on the training rows alone.
seed: 0
repetitions: 4
published: delgado2014

datasets: [blood, wdbc, car, ctg, sonar, contrac, credit, dermatology, ecoli, glass, ionosphere, led,
  oocytes, pima, german, heart, segment, vehicle, tic_tac_toe, wine, yeast]

protocol:
  splits: delgado2014
  scale: standard

models:
  # Their grid: C from 2^-5 to 2^14, and gamma, one over their spread, from 2^-8 to 2^16.
  - model: kernel-elm
    C: [0.03125, 0.0625, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048,
      4096, 8192, 16384]
    gamma: [0.00390625, 0.0078125, 0.015625, 0.03125, 0.0625, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32,
      64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536]
    select: loo
  # Every third value of that grid, and no gamma over 16, since each point costs three fits.
  - model: svm
    C: [0.03125, 0.25, 2, 16, 128, 1024, 8192]
    gamma: [0.00390625, 0.03125, 0.25, 2, 16]
    select: cv
    select_folds: 3
  - {model: random-forest, n_estimators: 500}
  - stacked-committee

table:
  - {title: Fernández-Delgado's splits, stat: mean, digits: 1, columns: model, bold_best: true, wins: true}
