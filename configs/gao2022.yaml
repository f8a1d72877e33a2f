# Gao, Du, Suganthan, Zhou and Yuen, Expert Systems with Applications 206, 2022: electricity demand half an hour
# ahead, from the day before. Their errors are quoted, and our networks are tuned on the last training rows.
seed: 0
repetitions: 1
published: gao2022

datasets:
  - {name: aemo_nsw_01, lags: 48}
  - {name: aemo_nsw_04, lags: 48}
  - {name: aemo_nsw_07, lags: 48}
  - {name: aemo_nsw_10, lags: 48}
  - {name: aemo_qld_01, lags: 48}
  - {name: aemo_qld_04, lags: 48}
  - {name: aemo_qld_07, lags: 48}
  - {name: aemo_qld_10, lags: 48}
  - {name: aemo_sa_01, lags: 48}
  - {name: aemo_sa_04, lags: 48}
  - {name: aemo_sa_07, lags: 48}
  - {name: aemo_sa_10, lags: 48}
  - {name: aemo_tas_01, lags: 48}
  - {name: aemo_tas_04, lags: 48}
  - {name: aemo_tas_07, lags: 48}
  - {name: aemo_tas_10, lags: 48}
  - {name: aemo_vic_01, lags: 48}
  - {name: aemo_vic_04, lags: 48}
  - {name: aemo_vic_07, lags: 48}
  - {name: aemo_vic_10, lags: 48}

protocol:
  train: 0.8
  scale: minmax
  input_range: [0, 1]

metrics: [mase]

models:
  - naive
  - model: [rvfl, ed-rvfl]
    lag_form: levels
    activation: sigmoid
    neurons: [50, 200]
    C: [1, 10, 100, 1000, 10000, 100000, 1000000]
    select: validation
  - {model: esn, C: [0.01, 0.1, 1, 10, 100], select: validation}
  - stacked-committee
  - kalman-committee

table:
  - {title: Electricity demand, metric: rmse, stat: mean, units: original, digits: 2, columns: model, reported: true}
  - {title: Electricity demand, measures: coverage, stat: mean, rows: {model: [stacked-committee, kalman-committee]}, columns: model}
