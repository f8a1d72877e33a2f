title: DNA
description: >-
  The splice junctions again, with each base coded as three binary inputs. It keeps its Statlog
  division into training and test rows.
credit: "Genbank 64.1; Statlog coding"
terms: None found

file: dna.scale
sources:
  - url: https://raw.githubusercontent.com/zpli0320/dataset/9d76c73bdf96dd61c1a47ebbcde19131fc1b574c/dna.scale
    sha256: f74937ccb8908628058ae1819d4d46c960ce64383f622c994d4f2e6e21026494
test_file: dna.scale.t
test_sources:
  - url: https://raw.githubusercontent.com/zpli0320/dataset/9d76c73bdf96dd61c1a47ebbcde19131fc1b574c/dna.scale.t
    sha256: d2eeed170e4e38ae2aba6aa4cd27a8ca4ecceb01a7751e8e509bb4e1a6bcef39

target: label
classes: true

rows: 3186
inputs: 180
fingerprint: "7ba3a160fc36934434b7e8067338e27f"
