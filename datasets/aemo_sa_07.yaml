title: SA, July
description: >-
  The demand for electricity in South Australia, in megawatts, for each half hour of July 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202007_SA1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/SA/2020/PRICE_AND_DEMAND_202007_SA1.csv
    sha256: ca51d14f4c00261bb4ff35aeedd9288393fa3024a69f9fac986d28887e06f775

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "ae2c6031c1a54852055bc107b93e0d2b"
