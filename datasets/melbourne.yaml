title: Melbourne temperatures
description: >-
  The lowest temperature in Melbourne, in degrees Celsius, for each day from 1981 to 1990. Two days
  are missing.
credit: Australian Bureau of Meteorology; Time Series Data Library
terms: None found

file: daily-min-temperatures.csv
sources:
  - url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/daily-min-temperatures.csv
    sha256: 8b9de63ed6789492bf497625e7f9beb96a63d367b4b0a21754006f749fa5e5da

target: Temp
time: Date
season: 365

rows: 3650
inputs: 1
fingerprint: "e55581f1ed6904f84350fe55411698bc"
