# Every distinct data set, at a size that a kernel can solve whole. Nothing is selected on the test set.
seed: 0
repetitions: 5

# Left out: sinc, which has one input and no test noise; cpu_small, houses and wine_quality, which repeat others.
datasets: [abalone, add10, ailerons, airfoil, autompg, autoprice, bank8fm, bodyfat, california, concrete,
  cpu_act, delta_ailerons, delta_elevators, diabetes, elevators, energy, fish_toxicity, house_8l, housing,
  kin8nm, machine_cpu, naval, parkinsons, power, protein, puma32h, servo, stock, triazines, wine_red,
  wine_white, wisconsin, yacht]

protocol:
  train: 0.7
  subsample: 2000
  max_test: 3000
  scale: standard

metrics: [log_likelihood]

models:
  - stacked-committee
  - tuned-committee
  - {model: bayes-committee, neurons: 60, members: 100}
  - model: kernel-elm
    C: &costs [0.015625, 0.0625, 0.25, 1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576]
    relative_gamma: [0.0625, 0.25, 0.5, 1, 2, 4]
    select: loo
    select_rows: 1000
  - {model: ed-rvfl, C: *costs, select: loo}
  - {model: svr, C: [1, 10, 100], gamma: [0.01, 0.05, 0.25], select: cv, select_folds: 3, select_rows: 1000}
  - extra-trees
  - catboost

table:
  - {title: Suite, metric: rmse, stat: mean, columns: model, bold_best: true, wins: true}
  - title: Suite
    measures: coverage
    stat: mean
    rows: {model: [stacked-committee, tuned-committee, bayes-committee]}
    columns: model
  - {title: Suite, metric: seconds, stat: mean, columns: model}
