# Each model's defaults, by revision. A new option is added here; a changed value needs a new revision.

anhna:
  1: {validation: 0.3, search_rows: null, direct_links: false, population: 100, generations: 300, select_on: validation,
    max_neurons: 100, min_neurons: 10, optimiser: de}
anhna-de:
  1: {validation: 0.3, search_rows: null, direct_links: false, population: 100, generations: 300, select_on: validation,
    max_neurons: 100, min_neurons: 10, mutation: 0.5, final_crossover: 0.5}
anhna-gpso:
  1: {validation: 0.3, search_rows: null, direct_links: false, population: 50, generations: 150, select_on: validation,
    max_neurons: 100, min_neurons: 10, constriction: 0.72984, acceleration: 2.05}
anhna-lpso:
  1: {validation: 0.3, search_rows: null, direct_links: false, population: 50, generations: 150, select_on: validation,
    max_neurons: 100, min_neurons: 10, constriction: 0.72984, acceleration: 2.05}
bayes-committee:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, members: 100, prior_mean: zero, alpha: null, noise_variance: null,
    leave_one_out: false, intervals: calibrated}
bayes-elm:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, direct_links: false}
best-member:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, members: 100}
bls:
  1: {C: 1000.0, neurons: 100, groups: 10, group_size: 10, shrinkage: 0.8}
boosting:
  1: {max_iter: 100, learning_rate: 0.1, max_leaf_nodes: 31, min_samples_leaf: 20}
catboost:
  1: {iterations: null, learning_rate: null, depth: null, l2_leaf_reg: null}
committee:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, members: 100, rule: bayes}
deep-rvfl:
  1: {neurons: 100, activation: tanh, weights: scaled, bias: null, C: 1.0, layers: 5}
e-elm:
  1: {validation: 0.3, search_rows: null, direct_links: false, optimiser: de, neurons: 20, activation: tanh, population: 200,
    generations: 20, mutation: 1.0, crossover: 0.8}
ed-rvfl:
  1: {neurons: 100, activation: tanh, weights: scaled, bias: null, C: 1.0, layers: 10, combine: median, batch_norm: false}
elastic-net-committee:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, members: 100, folds: 5}
elm:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, direct_links: false}
elm-bip:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, direct_links: false, C: null, mean_activity: 0.2, penalty: 0.001}
elm-ip:
  1: {neurons: 100, activation: sigmoid, weights: scaled, bias: 0.0, direct_links: false, C: null, mean_activity: 0.2, learning_rate: 0.001,
    passes: 20}
esn:
  1: {neurons: 100, layers: 1, spectral_radius: 0.9, leak_rate: 1.0, input_scaling: 0.5, connectivity: 0.1, washout: 20, C: 1.0}
extra-trees:
  1: {n_estimators: 100, min_samples_leaf: 1, max_features: 1.0}
gp-ard:
  1: {restarts: 0, max_rows: 2000}
gso-elm:
  1: {validation: 0.3, search_rows: null, direct_links: false, neurons: 20, activation: tanh, population: 48, generations: 100,
    scrounging: 0.8}
if-rvfl:
  1: {neurons: 100, activation: tanh, weights: scaled, bias: null, C: 1.0, row_weights: fuzzy, sigma: 1.0}
kalman-committee:
  1: {filters: 64, neurons: 256}
kernel-elm:
  1: {C: 1.0, gamma: null, relative_gamma: 1.0}
lasso-committee:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, members: 100, folds: 5}
  2: {neurons: 100, activation: tanh, weights: normal, bias: null, members: 100, folds: 5}
logistic:
  1: {C: 1.0}
ls-committee:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, members: 100}
mean-committee:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, members: 100}
naive:
  1: {}
nf-rvfl:
  1: {neurons: 100, activation: tanh, weights: scaled, bias: null, C: 1.0, rules: 15, centres: kmeans}
op-elm:
  1: {neurons: 100, activation: tanh}
oracle-member:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, members: 100}
os-elm:
  1: {neurons: 100, activation: sigmoid, chunk: 20, widths: null}
pso-elm:
  1: {validation: 0.3, search_rows: null, direct_links: false, neurons: 20, activation: tanh, population: 50, generations: 100,
    tolerance: 0.02, inertia: 0.9, final_inertia: 0.4, acceleration: 2.0}
random-forest:
  1: {n_estimators: 100, min_samples_leaf: 1, max_features: null}
ridge:
  1: {alpha: null}
ridge-committee:
  1: {neurons: 100, activation: tanh, weights: normal, bias: null, members: 100}
ridge-elm:
  1: {neurons: 100, activation: tanh, weights: scaled, bias: null, direct_links: false, C: 1.0}
robust-anhna:
  1: {validation: 0.3, search_rows: null, direct_links: false, population: 100, generations: 300, select_on: validation,
    max_neurons: 100, min_neurons: 10, optimiser: de}
robust-elm:
  1: {neurons: 100, activation: tanh, weights: scaled, bias: null, direct_links: false, C: 0.1, loss: l1, k: null, iterations: null}
rvfl:
  1: {neurons: 100, activation: tanh, weights: scaled, bias: null, C: 1.0}
sae-elm:
  1: {validation: 0.3, search_rows: null, direct_links: false, neurons: 20, activation: tanh, population: 50, generations: 100,
    tolerance: 0.02, learning_period: 50}
  2: {validation: 0.3, search_rows: null, direct_links: false, neurons: 20, activation: sigmoid, population: 50, generations: 100,
    tolerance: 0.02, learning_period: 20}
scn:
  1: {neurons: 50, candidates: 100}
seasonal-naive:
  1: {}
stacked-committee:
  1: {neurons: 400, iterations: 20, tuning_rows: 4000}
  2: {neurons: 400, iterations: 20, tuning_rows: 4000}
  3: {neurons: 400, iterations: 20, tuning_rows: 4000}
  4: {neurons: 400, iterations: 20, tuning_rows: 4000}
svm:
  1: {C: 1.0, gamma: scale}
svr:
  1: {C: 1.0, gamma: scale, epsilon: 0.1}
tuned-committee:
  1: {neurons: 500, members: 5, iterations: 20, tuning_neurons: 200, tuning_rows: 5000, robust: true}
  2: {neurons: 500, members: 5, iterations: 20, tuning_neurons: 200, tuning_rows: 5000, robust: true}
weighted-elm:
  1: {neurons: 100, activation: tanh, weights: scaled, bias: null, direct_links: false, C: 0.1}
optimiser de:
  1: {population: 100, generations: 300, mutation: 0.5, final_crossover: 0.5}
optimiser gpso:
  1: {population: 50, generations: 150, constriction: 0.72984, acceleration: 2.05}
optimiser gso:
  1: {population: 48, generations: 100, scrounging: 0.8}
optimiser lpso:
  1: {population: 50, generations: 150, constriction: 0.72984, acceleration: 2.05}
optimiser sade:
  1: {population: 50, generations: 100, learning_period: 50}
