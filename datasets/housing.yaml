title: Housing
description: >-
  The median value of homes in districts of Boston. The input B encodes the racial make-up of a
  district. It is kept only so that results can be set beside published ones.
credit: Harrison and Rubinfeld (1978)
terms: None found

file: housing.data
sources:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/housing/housing.data
    sha256: baadf72995725d76efe787b664e1f083388c79ba21ef9a7990d87f774184735a
  - url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/housing.data
    sha256: e3e36f7b9e5435f9eb8320e106aebad00031fefa3064527da0c71dec59e49b76  # lacks the last newline
openml: 531

columns: [CRIM, ZN, INDUS, CHAS, NOX, RM, AGE, DIS, RAD, TAX, PTRATIO, B, LSTAT, MEDV]
target: MEDV

rows: 506
inputs: 13
fingerprint: "59dfb7890087b5e7e1b5ba88ff5ac21f"
