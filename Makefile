PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: run install test lint docs smoke floors kills untidy visual package bench

run: $(INSTALLED)
	ELMBENCH_OFFLINE=1 $(BIN)/elmbench run quickstart

install: $(INSTALLED)-dev

test: $(INSTALLED)-dev
	$(BIN)/python -m pytest -n auto --dist worksteal $(PYTEST_ARGS)

lint: $(INSTALLED)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(INSTALLED)-dev
	$(BIN)/mkdocs build

# Every shipped config, cut down to seconds. Needs the benchmark data.
smoke: $(INSTALLED)-dev
	rm -rf build/smoke
	$(BIN)/elmbench run quickstart --out build/smoke/quickstart --repetitions 2
	$(BIN)/elmbench run bayes_committee --out build/smoke/bayes_committee --repetitions 1
	$(BIN)/elmbench run anhna --out build/smoke/anhna --repetitions 2 --set generations=3
	$(BIN)/elmbench run anhna_holdout --out build/smoke/anhna_holdout --repetitions 2 --set generations=3
	$(BIN)/elmbench run leaderboard --out build/smoke/leaderboard --repetitions 1 --set train=0.2 \
		--set generations=2 --set members=3 --set iterations=3 --set select_rows=200
	$(BIN)/elmbench run field --out build/smoke/field --repetitions 1 --dataset autoprice \
		--set generations=1 --set members=3
	$(BIN)/elmbench run outliers --out build/smoke/outliers --repetitions 1 --dataset machine_cpu \
		--set generations=1 --set members=3
	$(BIN)/elmbench run huang2006 --out build/smoke/huang2006 --repetitions 1
	$(BIN)/elmbench run liang2006 --out build/smoke/liang2006 --repetitions 1 --dataset autompg
	$(BIN)/elmbench run uci --out build/smoke/uci --repetitions 1 --dataset yacht
	$(BIN)/elmbench run tabarena --out build/smoke/tabarena --dataset airfoil
	$(BIN)/elmbench run suite --out build/smoke/suite --repetitions 1 --dataset servo
	$(BIN)/elmbench run classes --out build/smoke/classes --repetitions 1 --dataset wine
	$(BIN)/elmbench run delgado2014 --out build/smoke/delgado2014 --repetitions 1 --dataset wine
	$(BIN)/elmbench run liang2006_classes --out build/smoke/liang2006_classes --repetitions 1 --dataset segment
	$(BIN)/elmbench run gao2022 --out build/smoke/gao2022 --dataset aemo_tas_01 --model naive --model rvfl
	$(BIN)/elmbench run series --out build/smoke/series --dataset airline:h3
	$(BIN)/elmbench fit examples/homes.csv --drop id --out build/smoke/homes.elm --report build/smoke/homes.html
	$(BIN)/elmbench predict build/smoke/homes.elm examples/new_homes.csv
	$(BIN)/elmbench forecast examples/sales.csv --steps 2 --plot build/smoke/sales.png

# The smoke configs and a report, with the lowest version allowed of every dependency.
floors:
	$(PYTHON) -m venv --clear build/floors
	$(PYTHON) checks/floors.py > build/floors/pins.txt
	build/floors/bin/python -m pip install --quiet --constraint build/floors/pins.txt --editable '.[dask,catboost]'
	touch build/floors/.installed build/floors/.installed-dev
	$(MAKE) smoke VENV=build/floors
	build/floors/bin/elmbench report build/smoke/uci --out build/smoke/report

kills: $(INSTALLED)
	$(BIN)/python checks/kill_and_resume.py --kills 20

untidy: $(INSTALLED)
	$(BIN)/python checks/untidy.py
	$(BIN)/python checks/stated_error.py

# Needs Chromium, pdflatex and pdftoppm.
visual: $(INSTALLED)-dev
	$(BIN)/python checks/visual.py

# Installs from a wheel and from a git URL into new environments, so it needs the package index.
package: $(INSTALLED)-dev
	$(BIN)/python checks/install.py

bench: $(INSTALLED)-bench
	$(BIN)/python -m benchmarks.member
	$(BIN)/python -m benchmarks.member --without-avx512
	$(BIN)/python -m benchmarks.fitness
	$(BIN)/python -m benchmarks.field
	$(BIN)/python -m benchmarks.grids
	$(BIN)/python -m benchmarks.classes
	$(BIN)/python -m benchmarks.fit
	$(BIN)/python -m benchmarks.size
	$(BIN)/python -m benchmarks.scaling
	$(BIN)/python -m benchmarks.stacked
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.analysis

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "elmbench needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(INSTALLED)-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@ $(INSTALLED)
