# ONNX Runtime has no build for a newer Python yet.
PYTHON ?= python$(shell cat .python-version)
DATA ?= ../shared/data
BIN := .venv/bin
BENCHMARKS := recognition interfaces archives cluster real_calls listening accent routing methods \
  adaptation phones heads calls serving assistant
FUZZERS := audiosocket streams sip grammars routes manifests models
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: help demo test lint format fuzz bench models papers

help:  ## List these targets
	@grep -E '^[a-z]+:.*##' Makefile | sed -E 's/:.*## /\t/'

demo: .venv/run.ready  ## Route four synthetic sample calls
	@echo "Four synthetic calls, spoken by Piper voices. The first run downloads 1.1 GB of models."
	@echo
	@$(BIN)/brogue route src/brogue/data/samples
	@echo "Try your own:"
	@echo "  $(BIN)/brogue route your-call.wav"
	@echo "  $(BIN)/brogue route --routes examples/bank-routes.yaml --text 'I lost my card'"

test: .venv/dev.ready  ## Run the tests
	BROGUE_DATA=$(DATA) $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/dev.ready  ## Check style, types and the layering of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: .venv/dev.ready  ## Format the code
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

bench: .venv/bench.ready  ## Measure speed and accuracy beside the peers (about four hours)
	for name in $(BENCHMARKS); do \
	  OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.$$name --data $(DATA) || exit; \
	done

fuzz: .venv/dev.ready  ## Fuzz each of brogue's own parsers for a minute
	$(INSTALL) -e '.[fuzz]'
	for name in $(FUZZERS); do $(BIN)/python -m fuzz.$$name -max_total_time=60 || exit; done

models: .venv/dev.ready  ## Rebuild the bundled models from the corpora in DATA
	$(BIN)/python -m brogue.lab.bundled --data $(DATA)
	$(BIN)/python -m brogue.lab.bundled.prompts

papers: .venv/bench.ready  ## Rerun the papers' experiments into docs/papers.md
	$(BIN)/python -m benchmarks.papers --data $(DATA)

.venv/pyvenv.cfg: .python-version
	@command -v $(PYTHON) >/dev/null || { echo "There is no $(PYTHON). Install it, or run: make PYTHON=PATH" >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/run.ready: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(INSTALL) -e '.[lab]'
	@touch $@

# PyPI's PyTorch for Linux brings gigabytes of CUDA, so the CPU build goes in first.
.venv/dev.ready: .venv/run.ready
	$(INSTALL) --no-deps --retries 1 --extra-index-url https://download.pytorch.org/whl/cpu torch
	$(INSTALL) -e '.[train,sip,postgres,voice,parquet,dask,dev]'
	@touch $@

.venv/bench.ready: .venv/dev.ready
	$(INSTALL) -e '.[bench]'
	@touch $@
