title: Airline passengers
description: >-
  International airline passengers, in thousands, for each month from 1949 to 1960.
credit: Box and Jenkins (1976); Time Series Data Library
terms: None found

file: airline-passengers.csv
sources:
  - url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/airline-passengers.csv
    sha256: 8cb51be753a718d9be5d76d7e238cc224792754676adc21faa59e954b0201621

target: Passengers
time: Month
season: 12

rows: 144
inputs: 1
fingerprint: "eab531a2a082d6e048a6ea4e96c8b83c"
