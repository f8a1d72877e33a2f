title: SA, January
description: >-
  The demand for electricity in South Australia, in megawatts, for each half hour of January 2020.
  The price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202001_SA1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/SA/2020/PRICE_AND_DEMAND_202001_SA1.csv
    sha256: 23deb37f330107326952a45aaf161b60f918a029f262e59fe9366d9d46657b85

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "2ecdd4ccde25f704cdb147855a581d69"
