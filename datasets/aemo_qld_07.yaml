title: QLD, July
description: >-
  The demand for electricity in Queensland, in megawatts, for each half hour of July 2020. The price
  is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202007_QLD1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/QLD/2020/PRICE_AND_DEMAND_202007_QLD1.csv
    sha256: 835e4c828a11858def1904f12fe18a7f2d56f6779953c1ddcf0f0eb9cf23ab18

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "a44e6f8c240c85c6e15b772e588f6574"
