title: Houses
description: >-
  The table of california with the natural logarithm of its target, as TabArena has it.
credit: StatLib; from Torgo's collection of regression data
terms: None found

builtin: houses
made_from: [california]

columns: [longitude, latitude, housingMedianAge, totalRooms, totalBedrooms, population, households,
  medianIncome, logMedianHouseValue]
target: logMedianHouseValue

rows: 20640
inputs: 8
fingerprint: "1c4a60247529200ae84dd59e3ef13a5a"
