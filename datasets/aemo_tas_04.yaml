title: TAS, April
description: >-
  The demand for electricity in Tasmania, in megawatts, for each half hour of April 2020. The price
  is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202004_TAS1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/TAS/2020/PRICE_AND_DEMAND_202004_TAS1.csv
    sha256: 7fb6015857c76aacf5e8ef3e2151416941baa4436d83959ae2d20b0065ffb467

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1440
inputs: 1
fingerprint: "c5d543b3943b95a844983522c96b0ae4"
