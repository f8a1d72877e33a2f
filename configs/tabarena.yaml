# Six tasks of TabArena on the rows of its first fold, beside the errors that it reports for 64 methods.
# These six shaped the stacked committee's design, and one fold is little evidence.
seed: 0
repetitions: 1

datasets: [airfoil, concrete, fish_toxicity, houses, protein, wine_quality]

protocol:
  splits: tabarena
  scale: standard

published: tabarena

models:
  - stacked-committee

table:
  - {title: TabArena, metric: rmse, stat: mean, units: original, digits: 3, columns: dataset, reported: true}
  - {title: TabArena, metric: seconds, stat: mean, digits: 1, columns: dataset}
