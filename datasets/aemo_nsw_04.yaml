title: NSW, April
description: >-
  The demand for electricity in New South Wales, in megawatts, for each half hour of April 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202004_NSW1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/NSW/2020/PRICE_AND_DEMAND_202004_NSW1.csv
    sha256: eb8b53b42106b3654a6fdfd76c0218ae5ba49d6261fb31e6f11cc0a4b62d725d

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1440
inputs: 1
fingerprint: "e79b72f3384a766435a9ea35695b9f60"
