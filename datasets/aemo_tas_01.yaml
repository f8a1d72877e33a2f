title: TAS, January
description: >-
  The demand for electricity in Tasmania, in megawatts, for each half hour of January 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202001_TAS1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/TAS/2020/PRICE_AND_DEMAND_202001_TAS1.csv
    sha256: 7f67e2f4c7f0da7175ea2ce3997b386d73ec808e3dac983fa9673b84e620571e

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "22dc2a57aca779d875603d45c87cfed0"
