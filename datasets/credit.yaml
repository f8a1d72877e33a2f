title: Credit approval
description: >-
  Whether an application for a credit card was granted. This is the copy of Fernández-Delgado et al.
  (2014): it is standardised over all rows, and categories are coded as numbers.
credit: "confidential source; submitted by Quinlan"
terms: None found

file: credit-approval.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/credit-approval/credit-approval.arff
    sha256: fb2db493e9b23df2ae904513a1fb7dd1a8ce125f60ec77980ead17f6b316f385

target: clase
classes: true

rows: 690
inputs: 15
fingerprint: "36b9185c2f18246669da99f027a595f1"
