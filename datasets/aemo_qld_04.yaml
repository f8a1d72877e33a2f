title: QLD, April
description: >-
  The demand for electricity in Queensland, in megawatts, for each half hour of April 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202004_QLD1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/QLD/2020/PRICE_AND_DEMAND_202004_QLD1.csv
    sha256: e53e3db75c9719d9a2435a03d567eaa31ad9ab581e252cf99669d24c40c9d889

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1440
inputs: 1
fingerprint: "a5f8575a1e9c58a7695361fac00ef2a0"
