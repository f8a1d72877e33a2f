title: Splice junctions
description: >-
  Whether a stretch of DNA has a splice junction at its centre, and of which kind. This is the copy
  of Fernández-Delgado et al. (2014): it is standardised over all rows, and categories are coded as
  numbers. Many rows repeat an earlier one.
credit: "Genbank 64.1"
terms: None found

file: molec-biol-splice.arff
sources:
  - url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/molec-biol-splice/molec-biol-splice.arff
    sha256: a7eb7549596d5ef225ce5ea98d09fae4bb4973419dc60551ecdf0f83cb5bfc39

target: clase
classes: true

rows: 3190
inputs: 60
fingerprint: "b2a1d992eb8cff31a442e030bc0f5569"
