title: VIC, July
description: >-
  The demand for electricity in Victoria, in megawatts, for each half hour of July 2020. The price
  is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202007_VIC1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/VIC/2020/PRICE_AND_DEMAND_202007_VIC1.csv
    sha256: d237e28dbcb89d5c00dee3fa9a216be135dfec9cdf257f3610758ed8881621af

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "cfe2fdc6c5479efe2545a682f0826168"
