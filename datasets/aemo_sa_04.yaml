title: SA, April
description: >-
  The demand for electricity in South Australia, in megawatts, for each half hour of April 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202004_SA1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/SA/2020/PRICE_AND_DEMAND_202004_SA1.csv
    sha256: ebab34e2dea0710861dc008d6951076f5c6513e044176290389f629f6bb65e4a

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1440
inputs: 1
fingerprint: "5836e63fcb17e971e2f771799b87ff4c"
