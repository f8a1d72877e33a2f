title: Letter recognition
description: >-
  The capital letter in a distorted image, from 16 statistics of its pixels. Many rows repeat an
  earlier one.
credit: "Slate (1991)"
terms: None found

file: letter-recognition.data
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/letter/letter-recognition.data
    sha256: 31451184036ad584eda8102b1164053d9bc9e253df8b6dcc2d2e5dcf1ac0c59d

target: 1
classes: true

rows: 20000
inputs: 16
fingerprint: "0d54d78632624ae8a3b7101aae5ae4f8"
