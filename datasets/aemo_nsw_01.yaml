title: NSW, January
description: >-
  The demand for electricity in New South Wales, in megawatts, for each half hour of January 2020.
  The price is left out, since it is not known beforehand.
credit: Australian Energy Market Operator
terms: None found

file: PRICE_AND_DEMAND_202001_NSW1.csv
sources:
  - url: https://raw.githubusercontent.com/Robinpredict/RVFL-neural-network-based-ensemble-deep-learning-for-short-term-load-forecasting/19d789a3f5d8e44f8a43fc89c4a76333e17b9cff/AEMO/NSW/2020/PRICE_AND_DEMAND_202001_NSW1.csv
    sha256: ad9c4dc0fb99adb5915fba575dc4d0f1cb28a34f44fc17e21876ce5f6f17308b

target: TOTALDEMAND
drop: [REGION, RRP, PERIODTYPE]
time: SETTLEMENTDATE
season: 48

rows: 1488
inputs: 1
fingerprint: "8fe3b1e009c76c36dd73c325fe347e49"
