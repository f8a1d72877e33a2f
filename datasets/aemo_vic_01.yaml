title: VIC, January
description: >-
  The demand for electricity in Victoria, in megawatts, for each half hour of January 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202001_VIC1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/VIC/2020/PRICE_AND_DEMAND_202001_VIC1.csv
    sha256: e9032bc0d5e2401ecb44cc096e86ccf2a5afde7175046450260cf58d4c0e8ca1

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "2df8ee1efe6dbafbe844310642ca4f9a"
