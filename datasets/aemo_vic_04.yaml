title: VIC, April
description: >-
  The demand for electricity in Victoria, in megawatts, for each half hour of April 2020. The price
  is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202004_VIC1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/VIC/2020/PRICE_AND_DEMAND_202004_VIC1.csv
    sha256: 0a37e8041f41d0972eba12b2d884b68836accfba566a4fc36bcdabd50fe379dd

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1440
inputs: 1
fingerprint: "9c30f99ff8ab0056a4d36c19e1ce85b3"
