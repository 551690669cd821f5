PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint install bundle recogniser

demo: $(INSTALLED)
	rm -rf build/demo
	$(BIN)/tdsc score tdsc/sample/posts.jsonl --output build/demo

test: lint
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@

# The two shipped models. Each needs the corpora under $TDSC_DATA and spaCy's en_core_web_lg.

bundle: $(INSTALLED)
	$(BIN)/tdsc train configs/default.yaml --output build/bundle
	rm -rf tdsc/shipped/bundle
	mv build/bundle tdsc/shipped/bundle

recogniser: $(INSTALLED)
	mkdir -p build
	$(BIN)/python -m tdsc.training.recogniser configs/recogniser.cfg \
		"$${TDSC_DATA:?Set it to the folder of the corpora}" build/recogniser
	rm -rf tdsc/shipped/recogniser
	mv build/recogniser tdsc/shipped/recogniser
