title: Fernández-Delgado's UCI sets
description: >-
  This is the copy of Fernández-Delgado et al. (2014): it is standardised over all rows, and categories
  are coded as numbers.
credit: Mostly from the UCI repository; prepared by Fernández-Delgado, Cernadas, Barro and Amorim (2014)
terms: None found
url: https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96

# The sets that also have a short name, with what is known of each beyond the list.
named:
  bank:
    name: bank
    title: Bank marketing
    description: Whether a client opened a deposit after a telephone campaign.
    credit: Moro, Laureano and Cortez (2011); citation requested
    fingerprint: "c8c5d919edcd8723c9bbf239a34f6acb"
  blood:
    name: blood
    title: Blood transfusion
    description: Whether a donor gave blood again. Many rows repeat an earlier one.
    credit: Yeh (2008)
    terms: May be reused if the notice of I-Cheng Yeh and his paper is kept
    fingerprint: "95cd806d4f291926110edb70607f74f1"
  car:
    name: car
    title: Car evaluation
    description: How acceptable a car is by a fixed set of rules. The labels have no noise.
    credit: Bohanec and Zupan (1997)
    fingerprint: "556245c6aba0efda18064bd6a277412c"
  contrac:
    name: contrac
    title: Contraceptive method
    description: The kind of contraception that a couple uses, from a survey. Many rows repeat an earlier one.
    credit: Lim (1997)
    fingerprint: "c4c049302a4b53518070e7f0a8070780"
  credit-approval:
    name: credit
    title: Credit approval
    description: Whether an application for a credit card was granted.
    credit: confidential source; submitted by Quinlan
    fingerprint: "36b9185c2f18246669da99f027a595f1"
  cardiotocography-3clases:
    name: ctg
    title: Cardiotocography
    description: The state of a foetus, from its heart rate and the mother's contractions.
    credit: Campos and Bernardes; UCI, doi:10.24432/C51S4N
    terms: CC BY 4.0 (UCI, second-hand)
    fingerprint: "e706c425f7626627b928ed68a3c0c6c0"
  dermatology:
    name: dermatology
    title: Dermatology
    description: Which of six skin diseases a patient has.
    credit: Ilter and Guvenir
    fingerprint: "c1f3de9817c6b9aab5b75a7079e92f75"
  ecoli:
    name: ecoli
    title: E. coli
    description: Where in the cell a bacterium's protein is found.
    credit: Nakai; donor Horton (1996)
    fingerprint: "9b26948cfd4d7e4f1cf6437466f9646c"
  statlog-german-credit:
    name: german
    title: German credit
    description: Whether a borrower is a good or a bad risk.
    credit: Hofmann, Universitaet Hamburg
    fingerprint: "59e25600f283115b864a3835d9885c11"
  glass:
    name: glass
    title: Glass
    description: The type of a piece of glass, from its refractive index and its oxides.
    credit: German; donor Spiehler (1987)
    fingerprint: "dc8ea879c8e71afa9b481a27bb49c408"
  statlog-heart:
    name: heart
    title: Statlog heart
    description: Whether a patient has heart disease.
    credit: Statlog (no creator seen)
    fingerprint: "501ee7e0b3806bd10fee5ed7dfbcbd50"
  ionosphere:
    name: ionosphere
    title: Ionosphere
    description: Whether a radar return shows structure in the ionosphere.
    credit: Space Physics Group, Johns Hopkins; donor Sigillito (1989)
    fingerprint: "cfe2c34213f6806abb93c3c81cfc3414"
  chess-krvkp:
    name: krvkp
    title: Chess endgames
    description: Whether White can win a chess endgame. The labels have no noise.
    credit: Shapiro; donor Holte (1989)
    fingerprint: "95ff46531003095ce327adc783aa8047"
  led-display:
    name: led
    title: LED display
    description: The digit on a simulated display whose seven segments are sometimes wrong. Many rows repeat an earlier one.
    credit: Breiman, Friedman, Olshen and Stone (1984); donor Aha
    fingerprint: "59945890bbab91dfe0cf7148046bc7ef"
  magic:
    name: magic
    title: MAGIC telescope
    description: Whether a simulated air shower came from a gamma ray or a hadron.
    credit: Bock, MAGIC project; donor Savicky
    fingerprint: "181a94723877a2b1994bc06039cb730e"
  oocytes_merluccius_nucleus_4d:
    name: oocytes
    title: Hake oocytes
    description: Whether a hake's egg cell shows its nucleus, from the texture of its image.
    credit: Gonzalez-Rufino et al. (2013); not a UCI set
    fingerprint: "9e1218ba13683cf98b7da8842ff65403"
  page-blocks:
    name: page_blocks
    title: Page blocks
    description: What a block of a scanned page holds.
    credit: Malerba (1995)
    fingerprint: "ee87848da72626097df2863bbe611c96"
  pima:
    name: pima
    title: Pima Indians diabetes
    description: Whether a woman of Pima heritage has diabetes, from medical measurements.
    credit: National Institute of Diabetes and Digestive and Kidney Diseases; donor Sigillito
    fingerprint: "1fb6635801bea42e481bb6e1a6b5e661"
  statlog-image:
    name: segment
    title: Image segmentation
    description: What a patch of an outdoor photograph shows. Many rows repeat an earlier one.
    credit: Vision Group, University of Massachusetts (1990)
    fingerprint: "733c4934fc9df4950727886accbe1d1f"
  conn-bench-sonar-mines-rocks:
    name: sonar
    title: Sonar
    description: Whether a sonar echo came from a metal cylinder or a rock.
    credit: Gorman and Sejnowski
    fingerprint: "c138876dba7d30b0feb622a5951ce1df"
  molec-biol-splice:
    name: splice
    title: Splice junctions
    description: Whether a stretch of DNA has a splice junction at its centre, and of which kind. Many rows repeat an earlier one.
    credit: Genbank 64.1
    fingerprint: "b2a1d992eb8cff31a442e030bc0f5569"
  tic-tac-toe:
    name: tic_tac_toe
    title: Tic-tac-toe
    description: Whether the first player has won a finished game. The labels have no noise.
    credit: Aha (1991)
    fingerprint: "0bd65dd247bb8ae7a6e76eca0f04c707"
  statlog-vehicle:
    name: vehicle
    title: Vehicle silhouettes
    description: The type of a vehicle, from its outline.
    credit: Turing Institute, Glasgow; publications must acknowledge it
    fingerprint: "d674242eb74efdc9826ff2383765d46a"
  breast-cancer-wisc-diag:
    name: wdbc
    title: Breast cancer (diagnostic)
    description: Whether a breast mass is malignant, from images of its cell nuclei.
    credit: Wolberg, Street et al., University of Wisconsin
    fingerprint: "f9bd83fd46133f9d969e4f5981eea9ec"
  wine:
    name: wine
    title: Wine
    description: The cultivar of an Italian wine, from its chemistry.
    credit: Forina et al.; donor Aeberhard
    fingerprint: "7691f0cd0e694e95af546915e1a3d4af"
  yeast:
    name: yeast
    title: Yeast
    description: Where in the cell a yeast protein is found.
    credit: Nakai; donor Horton (1996)
    fingerprint: "1001dbeb8be8fd093bae8226d9bbb506"
