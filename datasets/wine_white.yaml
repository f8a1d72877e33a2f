title: White wine
description: >-
  The tasters' score of white wines, from eleven laboratory measurements. 937 rows repeat an earlier
  one, which flatters a model that can interpolate.
credit: Cortez, Cerdeira, Almeida, Matos and Reis (2009)
terms: CC BY 4.0, as TabArena records it

file: winequality-white.csv
sources:
  - url: https://raw.githubusercontent.com/gykovacs/common_datasets/2ba3514b837a612d786377f9e3eb1fd780b5ed9b/common_datasets/data/regression/winequality_white/winequality-white.csv
    sha256: 76c3f809815c17c07212622f776311faeb31e87610d52c26d87d6e361b169836
openml: 44971

columns: [fixed acidity, volatile acidity, citric acid, residual sugar, chlorides,
  free sulfur dioxide, total sulfur dioxide, density, pH, sulphates, alcohol, quality]
header: true
target: quality

rows: 4898
inputs: 11
fingerprint: "cfc7d4269f73baa3e4eed53ba5ea306e"
