title: KEEL's imbalanced sets
description: One of KEEL's imbalanced sets. It has two classes, and `positive` is the rare one.
credit: KEEL repository; Alcalá-Fdez et al. (2011)
terms: None found
url: https://raw.githubusercontent.com/w4k2/umce/16039e9be686dedc98b1db13f9bb19817f115ee6
