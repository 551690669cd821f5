PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
COMPILED := .venv/compiled
# The S3 tests start a real server. Without micromamba they use a weed on PATH, or skip.
S3_SERVER := $(if $(shell command -v micromamba),build/seaweedfs/bin/weed)
PIP := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt

# Python compiles what it imports anyway, so it is safe to leave out what is seldom or never used.
SELDOM_IMPORTED := /tests/|/transformers/models/(?!auto/)|/plotly/.*/|/ray/(rllib|serve|llm)/|/mypyc/|/onnx/backend/

# On Linux, Ray brings the allocator jemalloc, with which the tests take a sixth less time. It is
# loaded by its name, as LD_PRELOAD takes no path with a space.
JEMALLOC = $(shell ls .venv/lib/*/site-packages/ray/core/libjemalloc.so 2>/dev/null)
WITH_JEMALLOC = $(if $(JEMALLOC),LD_PRELOAD=libjemalloc.so PYTHONMALLOC=malloc MALLOC_CONF=narenas:1 \
	LD_LIBRARY_PATH="$(CURDIR)/$(dir $(JEMALLOC))$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH}")

# The tests write and remove many small files. They do so in memory, where that has 8 GiB free.
FILES_IN_MEMORY = $(shell df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 && $$4 > 8 * 2^20 { print "TMPDIR=/dev/shm" }')

# These change only how long the tests take. DuckDB keeps freed memory for the next of thousands of
# tiny queries, no process starts threads that would only wait, and Ray's workers get an equal turn.
TEST_ENVIRONMENT = $(WITH_JEMALLOC) $(FILES_IN_MEMORY) DUCKDB_JE_MALLOC_CONF=dirty_decay_ms:-1 \
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 RAY_worker_niceness=0 PYTHONDONTWRITEBYTECODE= \
	PYTHONPATH="$(CURDIR)/tests/startup$${PYTHONPATH:+:$$PYTHONPATH}"

.PHONY: demo test pytest test-slow cluster lint install s3-server docs spacy-models accurate multilingual default fast recogniser multilingual-recogniser bench gpu-check

demo: $(COMPILED)
	rm -rf build/demo
	$(BIN)/tdsc score tdsc/sample/posts.jsonl --output build/demo --keep-text --report build/demo.html

# Installing, linting and testing overlap, as each alone leaves a core idle.
test:
	$(MAKE) --no-print-directory --jobs=2 lint pytest

pytest: $(INSTALLED) $(S3_SERVER)
	@$(TEST_ENVIRONMENT) $(BIN)/pytest -n 3 --dist loadgroup --no-loadscope-reorder

test-slow: $(COMPILED) $(S3_SERVER)
	$(PIP) -e '.[mlflow-server]'
	$(BIN)/pytest -m slow

# A head and autoscaled workers on this machine, until Ctrl-C.
cluster: $(COMPILED)
	$(BIN)/python cluster/local.py

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(WITH_JEMALLOC) $(BIN)/mypy
	$(BIN)/lint-imports

install: $(COMPILED)

s3-server: $(S3_SERVER)

# Writes the reference of commands and config keys from the code.
docs: $(INSTALLED)
	$(BIN)/python docs/generate_reference.py

# uv installs several times faster than pip, but reads none of pip's settings. So pip chooses the
# build of torch, and installs the rest too where only pip knows the way to an index.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --no-compile --no-deps torch uv
	$(BIN)/uv pip install --quiet --no-cache --python $(BIN)/python -c constraints.txt -e '.[dev]' || \
		$(PIP) --no-compile -e '.[dev]'
	touch $@

# Compiles the packages, so that each command starts quickly. The tests compile only what they
# import. Some packages hold files that are not meant to compile.
$(COMPILED): $(INSTALLED)
	$(BIN)/python -m compileall -qq -j 0 -x 'site-packages.*($(SELDOM_IMPORTED))' .venv/lib tdsc 2>/dev/null || true
	touch $@

build/seaweedfs/bin/weed:
	micromamba create --quiet --yes --prefix "$(abspath build/seaweedfs)" -c conda-forge seaweedfs=4.18

# From conda-forge where micromamba is installed, and else from spaCy's own releases.
spacy-models: $(INSTALLED)
ifneq ($(shell command -v micromamba),)
	rm -rf build/spacy-models
	micromamba create --quiet --yes --no-deps --prefix "$(abspath build/spacy-models)" -c conda-forge \
		spacy-model-en_core_web_sm spacy-model-en_core_web_lg
	find build/spacy-models -maxdepth 4 -name 'en_core_web_*' -prune -exec cp -R {} \
		"$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')" \;
	rm -rf build/spacy-models
else
	$(BIN)/python -m spacy download en_core_web_sm
	$(BIN)/python -m spacy download en_core_web_lg
endif

# These need the corpora under $TDSC_DATA. docs/researcher/shipped.md says how long each takes.

DATA := "$${TDSC_DATA:?Set it to the folder of the corpora}"

# OPTIONS are key=value pairs for `tdsc train`.
accurate multilingual default fast: $(COMPILED)
	$(BIN)/tdsc train configs/$@.yaml $(OPTIONS) --output build/$@
	rm -rf tdsc/shipped/$@ build/$@/learned.safetensors
	mv build/$@ tdsc/shipped/$@

# These three go on from a first pass. Remove build/first-pass to train that anew.
accurate: build/first-pass/accurate
multilingual: build/first-pass/multilingual
default: build/first-pass/default
build/first-pass/default: | build/first-pass/accurate

build/first-pass/%: | $(COMPILED)
	$(BIN)/tdsc train configs/first-pass/$*.yaml $(OPTIONS) --output $@

recogniser: $(COMPILED)
	$(BIN)/python -m tdsc.training.recogniser $(DATA) build/recogniser
	rm -rf tdsc/shipped/recogniser
	mv build/recogniser tdsc/shipped/recogniser

multilingual-recogniser: $(COMPILED)
	$(BIN)/python -m tdsc.training.recogniser.multilingual $(DATA) build/$@
	rm -rf tdsc/shipped/$@
	mv build/$@ tdsc/shipped/$@

# ROWS picks rows by a word of their names, and keeps the stores of an earlier run.
bench: $(COMPILED)
	$(if $(ROWS),,rm -rf build/bench)
	$(BIN)/python -m benchmarks.speed $(DATA) build/bench $(ROWS)

# For a machine with an NVIDIA GPU, and a torch with CUDA.
gpu-check: $(COMPILED)
	rm -rf build/gpu-check
	$(BIN)/python -m benchmarks.gpu build/gpu-check
	$(BIN)/pytest -n 3 -k gpu tests/models tests/scoring
