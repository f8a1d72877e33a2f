title: Banana
description: >-
  Made-up points in a plane, in two interlocking classes.
credit: "KEEL copy (no creator seen)"
terms: None found

file: banana.dat
sources:
  - url: https://raw.githubusercontent.com/taycerqueira/WangMendel-Banana/018a375b156292926a498bb5e95e246bb3ee914b/banana.dat
    sha256: b6f47aabfd475cee166dd9ba17c80884e52b39eac0556def71520169c6520428

target: Class
classes: true

rows: 5300
inputs: 2
fingerprint: "0f3a05c286d9653a1813019612d54daa"
