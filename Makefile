PYTHON ?= python3
BIN := .venv/bin
# These slow the peers and every import, so the benchmarks run without them.
FAIR := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE -u PYTHONDONTWRITEBYTECODE

.PHONY: lab test lint sync export outputs docs animation bench

lab: .venv/.installed  ## Open the tutorial. Pass Jupyter's flags as FLAGS="--no-browser".
	$(BIN)/python -c "import sys, pathlib; from logit_nb.ui.launcher import open_lab; \
	open_lab(pathlib.Path('nbs'), sys.argv[1:])" $(FLAGS)

test: lint sync  ## Run every check.
	$(BIN)/nbdev-test
	$(BIN)/pytest

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

sync: .venv/.installed-dev  ## Fail if logit_nb/ is not a clean export of nbs/.
	@set -e; copy=$$(mktemp -d); trap 'rm -rf "$$copy"' EXIT; mkdir $$copy/logit_nb; \
	cp -R nbs pyproject.toml $$copy; cp logit_nb/__init__.py logit_nb/py.typed $$copy/logit_nb; \
	(cd $$copy && "$(CURDIR)/$(BIN)/nbdev-export"); \
	diff -r -x __pycache__ logit_nb $$copy/logit_nb || { echo "Out of sync: run make export"; exit 1; }

export: .venv/.installed-dev  ## Format the notebooks, and write logit_nb/ from them.
	$(BIN)/ruff format
	find logit_nb -name '*.py' ! -name __init__.py -delete
	$(BIN)/nbdev-export

outputs: export  ## Run the notebooks, and store their outputs.
	$(BIN)/nbdev-test --save $(if $(LOGIT_NB_DATA),--flags book)
	$(BIN)/nbdev-clean
	$(BIN)/python .ci/shrink_outputs.py $$(git ls-files -co --exclude-standard "nbs/*.ipynb")

# nbdev writes settings and an index as it builds, so it works on a copy. Quarto gives a page with
# a table scripts from the network, which only widgets need, so they are taken out.
docs: .venv/.installed-dev  ## Build the site in _docs/, from the stored outputs.
	@command -v quarto >/dev/null || { echo "make docs needs Quarto. Install it from" \
	"https://quarto.org/docs/get-started/ or with: conda install -c conda-forge quarto"; exit 1; }
	@set -e; copy=$$(mktemp -d); trap 'rm -rf "$$copy"' EXIT; \
	cp -R nbs logit_nb pyproject.toml $$copy; \
	(cd $$copy && "$(CURDIR)/$(BIN)/nbdev-docs"); \
	rm -rf _docs; mv $$copy/_docs _docs
	@perl -pi -e 's{<script src="https:.*?</script>|<script[^>]*>define\(.*?</script>}{}g' \
	$$(find _docs -name '*.html')
	@echo "To read it: $(PYTHON) -m http.server --bind 127.0.0.1 --directory _docs"

animation: .venv/.installed  ## Redraw the README's animation.
	$(BIN)/python .ci/animate.py .github/lab.gif

# One peer is R's glmnet, so this needs Rscript with that package (Debian: r-cran-glmnet).
bench: .venv/.installed-bench .venv/adelie/.installed  ## Rebuild nbs/benchmarks.ipynb. Run nothing else meanwhile.
	$(FAIR) $(BIN)/nbdev-test nbs/benchmarks.ipynb --save --flags bench --cell-timeout 0
	$(BIN)/nbdev-clean
	$(BIN)/python .ci/shrink_outputs.py nbs/benchmarks.ipynb

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@ .venv/.installed

# This peer needs NumPy 1, so it has an environment of its own.
.venv/adelie/.installed: | $(BIN)/python
	$(BIN)/python -m venv .venv/adelie
	.venv/adelie/bin/python -m pip install --quiet adelie "numpy<2"
	touch $@
