title: VIC, October
description: >-
  The demand for electricity in Victoria, in megawatts, for each half hour of October 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202010_VIC1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/VIC/2020/PRICE_AND_DEMAND_202010_VIC1.csv
    sha256: 2336fc679d7bd6c8e655683ce2963310390b7acdcd9296cba9a55d395dc16cfc

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "08c7f73a009e653341a6ee01fee362dc"
