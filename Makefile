PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# The S3 tests start a real server. Without micromamba they use a weed on PATH, or skip.
S3_SERVER := $(if $(shell command -v micromamba),build/seaweedfs/bin/weed)
PIP := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt

# The largest dependencies, in two lists that take about as long to install.
LARGE := torch transformers sympy plotly mypy playwright onnxruntime
ALSO_LARGE := ray pyarrow scipy pandas scikit-learn numpy matplotlib duckdb spacy botocore onnx \
	polars polars-runtime-32 fonttools networkx pygments huggingface-hub peft hypothesis
# Python compiles what it imports anyway, so it is safe to leave out what is seldom or never used.
SELDOM_IMPORTED := /tests/|/transformers/models/(?!auto/)|/plotly/.*/|/ray/(rllib|serve|llm)/|/mypyc/|/onnx/backend/
COMPILE := $(BIN)/python -m compileall -qq -x 'site-packages.*($(SELDOM_IMPORTED))'

# These change only how long the tests take. The first two keep freed memory for the next of
# thousands of tiny queries, and the next two spare each process threads that would only wait.
TEST_ENVIRONMENT := DUCKDB_JE_MALLOC_CONF=dirty_decay_ms:-1 \
	GLIBC_TUNABLES=glibc.malloc.tcache_count=10000:glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33000000:glibc.malloc.trim_threshold=500000000 \
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= \
	PYTHONPATH="$(CURDIR)/tests/startup$${PYTHONPATH:+:$$PYTHONPATH}"

.PHONY: demo test pytest test-slow cluster lint install s3-server docs spacy-models accurate multilingual default fast recogniser multilingual-recogniser bench gpu-check

demo: $(INSTALLED)
	rm -rf build/demo
	$(BIN)/tdsc score tdsc/sample/posts.jsonl --output build/demo --keep-text --report build/demo.html

# Installing, linting and testing overlap, as each alone leaves a core idle.
test:
	$(MAKE) --no-print-directory --jobs=2 lint pytest

pytest: $(INSTALLED) $(S3_SERVER)
	@$(TEST_ENVIRONMENT) $(BIN)/pytest -n 3 --dist loadgroup --no-loadscope-reorder

test-slow: $(INSTALLED) $(S3_SERVER)
	$(PIP) -e '.[mlflow-server]'
	$(BIN)/pytest -m slow

# A head and autoscaled workers on this machine, until Ctrl-C.
cluster: $(INSTALLED)
	$(BIN)/python cluster/local.py

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

s3-server: $(S3_SERVER)

# Writes the reference of commands and config keys from the code.
docs: $(INSTALLED)
	$(BIN)/python docs/generate_reference.py

# pip works on one core. So two of them unpack the largest packages, and those are compiled while a
# third installs the rest. Some packages hold files that are not meant to compile.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --no-compile --no-deps $(LARGE) & $(PIP) --no-compile --no-deps $(ALSO_LARGE); wait
	$(COMPILE) .venv/lib 2>/dev/null & \
		$(PIP) --no-compile -e '.[dev]'; status=$$?; wait; exit $$status
	$(COMPILE) -j 0 .venv/lib tdsc 2>/dev/null || true
	touch $@

build/seaweedfs/bin/weed:
	micromamba create --quiet --yes --prefix $(abspath build/seaweedfs) -c conda-forge seaweedfs=4.18

# From conda-forge where micromamba is installed, and else from spaCy's own releases.
spacy-models: $(INSTALLED)
ifneq ($(shell command -v micromamba),)
	rm -rf build/spacy-models
	micromamba create --quiet --yes --no-deps --prefix $(abspath build/spacy-models) -c conda-forge \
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
accurate multilingual default fast: $(INSTALLED)
	$(BIN)/tdsc train configs/$@.yaml $(OPTIONS) --output build/$@
	rm -rf tdsc/shipped/$@ build/$@/learned.safetensors
	mv build/$@ tdsc/shipped/$@

# These three go on from a first pass. Remove build/first-pass to train that anew.
accurate: build/first-pass/accurate
multilingual: build/first-pass/multilingual
default: build/first-pass/default
build/first-pass/default: | build/first-pass/accurate

build/first-pass/%: | $(INSTALLED)
	$(BIN)/tdsc train configs/first-pass/$*.yaml $(OPTIONS) --output $@

recogniser: $(INSTALLED)
	$(BIN)/python -m tdsc.training.recogniser $(DATA) build/recogniser
	rm -rf tdsc/shipped/recogniser
	mv build/recogniser tdsc/shipped/recogniser

multilingual-recogniser: $(INSTALLED)
	$(BIN)/python -m tdsc.training.recogniser.multilingual $(DATA) build/$@
	rm -rf tdsc/shipped/$@
	mv build/$@ tdsc/shipped/$@

# ROWS picks rows by a word of their names, and keeps the stores of an earlier run.
bench: $(INSTALLED)
	$(if $(ROWS),,rm -rf build/bench)
	$(BIN)/python -m benchmarks.speed $(DATA) build/bench $(ROWS)

# For a machine with an NVIDIA GPU, and a torch with CUDA.
gpu-check: $(INSTALLED)
	rm -rf build/gpu-check
	$(BIN)/python -m benchmarks.gpu build/gpu-check
	$(BIN)/pytest -n 3 -k gpu tests/models tests/scoring
