title: Sunspots
description: >-
  The mean number of sunspots for each month from 1749 to 1983.
credit: Andrews and Herzberg (1985); Time Series Data Library
terms: None found

file: monthly-sunspots.csv
sources:
  - url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/monthly-sunspots.csv
    sha256: c4ec8cc57d9f6fb6ecdb3e1f37f25b6f4badd5124c55931052b0cd2fc3bc71f3

target: Sunspots
time: Month
season: 1

rows: 2820
inputs: 1
fingerprint: "692ec99b6bc433321e74ef35a66bdfd4"
