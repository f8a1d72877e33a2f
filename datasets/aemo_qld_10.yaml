title: QLD, October
description: >-
  The demand for electricity in Queensland, in megawatts, for each half hour of October 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202010_QLD1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/QLD/2020/PRICE_AND_DEMAND_202010_QLD1.csv
    sha256: 65d9bba5341128df4d12539898581736e3403a2250432e250c93eca293877af2

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "d9525dd85de1ff36ae37ba2f073c4edf"
