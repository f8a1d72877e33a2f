title: Wine quality
description: >-
  The rows of wine_red and then those of wine_white, with the colour as an input, as TabArena has
  them. Many rows repeat an earlier one, which flatters a model that can interpolate.
credit: Cortez, Cerdeira, Almeida, Matos and Reis (2009)
terms: CC BY 4.0, as TabArena records it

builtin: wine_quality
made_from: [wine_red, wine_white]

columns: [fixed_acidity, volatile_acidity, citric_acid, residual_sugar, chlorides, free_so2,
  total_so2, density, pH, sulphates, alcohol, is_white, quality]
target: quality

rows: 6497
inputs: 12
fingerprint: "8b0680bf612e593649e13db630fc3517"
