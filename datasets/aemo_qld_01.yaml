title: QLD, January
description: >-
  The demand for electricity in Queensland, in megawatts, for each half hour of January 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202001_QLD1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/QLD/2020/PRICE_AND_DEMAND_202001_QLD1.csv
    sha256: ab25330d94970b2a2fdb77f10f8fa3e541f5fd2de6a34750e500c1adda07f685

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "52c2926b10eeae15fc05ef8fad304c90"
