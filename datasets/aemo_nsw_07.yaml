title: NSW, July
description: >-
  The demand for electricity in New South Wales, in megawatts, for each half hour of July 2020. The
  price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202007_NSW1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/NSW/2020/PRICE_AND_DEMAND_202007_NSW1.csv
    sha256: 5424c1e1f4dce73baa96a6a7f1cd8fbced2be93e205629d4788d80fbb86ba916

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "63331035d971d711a57438dacbf12471"
