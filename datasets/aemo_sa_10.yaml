title: SA, October
description: >-
  The demand for electricity in South Australia, in megawatts, for each half hour of October 2020.
  The price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202010_SA1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/SA/2020/PRICE_AND_DEMAND_202010_SA1.csv
    sha256: 4bdadd58342e54cf200b6a0f1627d7cf034f4a799563e6ea9da5871e3bcca5cd

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "37ae4d563168f174b477d7236276f8d8"
