title: TAS, October
description: >-
  The demand for electricity in Tasmania, in megawatts, for each half hour of October 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202010_TAS1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/TAS/2020/PRICE_AND_DEMAND_202010_TAS1.csv
    sha256: e09c3e694b950dcd17dfd85f303abdfefe9741a8d66435d2e0ece34f39487246

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "b2cc7d645c7a73d8440f3c330afcd2b4"
