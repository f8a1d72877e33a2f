title: NSW, October
description: >-
  The demand for electricity in New South Wales, in megawatts, for each half hour of October 2020.
  The price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202010_NSW1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/NSW/2020/PRICE_AND_DEMAND_202010_NSW1.csv
    sha256: ad9589db35fcd237aec1ee5f18d85622e2374f47405b0d003794e0d59281be03

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "79c05bcdc3728845724fbecfa2562ce1"
