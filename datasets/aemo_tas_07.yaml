title: TAS, July
description: >-
  The demand for electricity in Tasmania, in megawatts, for each half hour of July 2020. The price
  is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202007_TAS1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/TAS/2020/PRICE_AND_DEMAND_202007_TAS1.csv
    sha256: 102218b2d9e4d7f52259381cec5fb552e1d634e5e6d223f6547d180a1b5c19c4

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "a723976c1ecfd115ea6f73ead6c3976c"
