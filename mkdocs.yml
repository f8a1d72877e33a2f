site_name: elmbench
site_dir: build/docs
strict: true
use_directory_urls: false  # so that the pages open from the disk
theme: {name: readthedocs, highlightjs: false}
extra_css: [tables.css]
validation: {omitted_files: warn, unrecognized_links: warn, anchors: warn}

nav:
  - index.md
  - Guides:
      [own-model.md, fit-and-predict.md, classes.md, forecasting.md, experiments.md, own-paper.md, new-rvfl.md,
      own-parts.md, python.md, long-runs.md, sharing.md]
  - Reference:
      - commands.md
      - config.md
      - data.md
      - datasets.md
      - Models: [networks.md, committees.md, stacked-committee.md, searches.md, baselines.md]
      - statistics.md
      - published.md
      - results.md
      - python-reference.md
  - Findings: [reproduction.md, benchmarks.md, performance.md]
  - Contributing: [architecture.md, contributing.md]
