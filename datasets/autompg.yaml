title: Auto MPG
description: >-
  The fuel economy of cars, in miles per gallon. The car's name and the six rows without a
  horsepower are left out.
credit: StatLib, revised by Quinlan (1993)
terms: CC BY 4.0, from the UCI Machine Learning Repository

file: auto-mpg.data
sources:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/auto-mpg/auto-mpg.data
    sha256: 48b830e11feee5572525f8f1691ddb9d38d3d7b7063edcd8fca672c2a5e17d8d
  - url: https://raw.githubusercontent.com/spradh/510-Project/99c5ca0bfdba371c5d5ecc9bf35ff12e997025c3/Linear-Regression/auto-mpg.data
    sha256: 48b830e11feee5572525f8f1691ddb9d38d3d7b7063edcd8fca672c2a5e17d8d
openml: 196

columns: [mpg, cylinders, displacement, horsepower, weight, acceleration, model_year, origin,
  car_name]
target: mpg
drop: [car_name]
missing: drop

rows: 392
inputs: 7
fingerprint: "be0ca86a6a84097f1dd80c65c021aaeb"
