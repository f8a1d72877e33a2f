# Ten of KEEL's imbalanced sets, on which 3% to 10% of the rows are positive: each model with and without
# class weights. The networks are tuned for the G-mean on the training rows, over grids that are
# kept small so that the run takes about a CPU minute.
seed: 0
repetitions: 2

datasets: [keel/ecoli-0-6-7_vs_5, keel/ecoli4, keel/glass-0-4_vs_5, keel/glass2, keel/glass4,
  keel/page-blocks-1-3_vs_4, keel/vowel0, keel/yeast-1_vs_7, keel/yeast-2_vs_4, keel/yeast4]

protocol: {folds: 5}

# Under `select` a list of class weights would be part of the grid, so each weighting has its own entry.
models:
  - logistic
  - {model: logistic, class_weight: balanced}
  - &rvfl {model: rvfl, neurons: [10, 30, 100], C: [0.01, 1, 100], select: cv, select_by: gmean}
  - {<<: *rvfl, class_weight: balanced}
  - {<<: *rvfl, model: if-rvfl, sigma: [1, 4, 16]}
  - {<<: *rvfl, model: if-rvfl, sigma: [1, 4, 16], class_weight: balanced}
  - &kernel {model: kernel-elm, C: [0.01, 1, 100], relative_gamma: [0.25, 1, 4], select: loo, select_by: gmean}
  - {<<: *kernel, class_weight: balanced}

metrics: [gmean, recall, precision, specificity, f1_positive, auc, average_precision]

table:
  - &table {metric: gmean, stat: mean, rows: class_weight, columns: model, bold_best: true}
  - {<<: *table, metric: f1_positive}
  - {<<: *table, metric: average_precision}
