# The first Python that is new enough, unless you name one: make run PYTHON=python3.12
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin
PIP := -m pip install --quiet --disable-pip-version-check
# uv is several times quicker. Where it cannot be had, or misses a mirror that pip knows, pip does it.
install = $(BIN)/uv pip install --quiet --python $(1)/bin/python $(2) || $(1)/bin/python $(PIP) $(2)
ONE_THREAD := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1
PARALLEL := --numprocesses auto --maxprocesses 6 --dist loadgroup --no-loadscope-reorder
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test-postgresql test-installed test-faults bench-exercises bench-explanations bench-copies bench-labs bench-lessons bench-start bench-import bench-requests mutations
.PHONY: run test lint verify bench bench-gradebook bench-exam bench-sign-ins bench-memory bench-cards bench-rush bench-loops simulate-term messages requirements

run: .venv/.runtime
	@$(BIN)/eigengrade serve --demo $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(or $(ARGS),$(PARALLEL) -m "not installed and not stack")

test-postgresql: .venv/.dev
	$(BIN)/python -m tests.on_postgresql $(or $(ARGS),$(PARALLEL) -m "stack or database and not sqlite_only")

test-installed: .venv/.dev
	$(BIN)/pytest -m installed tests/test_installed.py

test-faults: .venv/.dev
	FAULT_ROUNDS=5 FAULT_LEASE_SECONDS=20 $(BIN)/pytest tests/faults $(ARGS)

lint: export EIGENGRADE_DATA_DIR := .venv/lint-data
lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/eigengrade makemigrations --check --dry-run
	$(BIN)/eigengrade spectacular --validate --fail-on-warn --file /dev/null

verify: .venv/.runtime
	$(BIN)/eigengrade verify $(ARGS)

bench: .venv/.runtime .venv-nbgrader/.ready
	$(BIN)/python -m benchmarks.verdict_speed .venv-nbgrader/bin/python $(ARGS)

bench-gradebook: .venv/.runtime
	$(BIN)/python -m benchmarks.gradebook_speed $(ARGS)

bench-exam: .venv/.dev .venv-version-1/.ready
	$(BIN)/python -m benchmarks.whole_exam .venv-version-1/bin/eigengrade $(ARGS)

bench-sign-ins: .venv/.dev
	$(BIN)/python -m benchmarks.sign_ins

bench-rush: .venv/.dev .venv-nbgrader/.ready
	$(BIN)/python -m benchmarks.deadline_night .venv-nbgrader/bin/python $(ARGS)

bench-memory: .venv/.dev
	$(BIN)/python -m benchmarks.memory $(ARGS)

bench-loops: .venv/.runtime
	$(BIN)/python -m benchmarks.endless_loops $(ARGS)

bench-cards: .venv/.runtime
	$(BIN)/python -m benchmarks.card_speed

bench-lessons: .venv/.dev
	$(BIN)/python -m benchmarks.lesson_speed

bench-exercises: .venv/.dev
	$(ONE_THREAD) $(BIN)/python -m benchmarks.exercise_speed $(ARGS)

bench-explanations: .venv/.runtime
	$(ONE_THREAD) $(BIN)/python -m benchmarks.explanations $(ARGS)

bench-copies: .venv/.dev
	$(BIN)/python -m benchmarks.copies

bench-labs: .venv/.dev
	$(BIN)/python -m benchmarks.lab_speed

bench-start: .venv/.runtime
	$(BIN)/python -m benchmarks.start_up

bench-import: .venv/.runtime
	$(BIN)/python -m benchmarks.import_speed

bench-requests: .venv/.dev
	$(BIN)/python -m benchmarks.request_costs

mutations: .venv/.runtime
	$(ONE_THREAD) $(BIN)/python -m benchmarks.mutation_rate $(ARGS)

simulate-term: .venv/.runtime
	$(BIN)/python -m benchmarks.simulated_term

# Needs GNU gettext.
messages: export EIGENGRADE_DATA_DIR := .venv/lint-data
messages: .venv/.runtime
	$(BIN)/eigengrade makemessages --locale zh_Hant --no-location --no-wrap --no-obsolete --ignore tests
	$(BIN)/eigengrade compilemessages --ignore '.venv*'

requirements: .venv/.runtime
	$(BIN)/uv pip compile --quiet --no-header --no-annotate --python-version 3.11 pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile --quiet --no-header --no-annotate --python-version 3.11 pyproject.toml --extra dev \
		--constraint requirements.txt -o requirements-dev.txt

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Eigengrade needs Python 3.11 or later." >&2; exit 1; }
	$(PYTHON) -m venv .venv

# The sandbox writes no byte code, so its libraries are compiled here.
.venv/.runtime: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing into .venv. This takes about a minute, once."
	-@test -x $(BIN)/uv || $(BIN)/python $(PIP) 'uv<1'
	@$(call install,.venv,--requirement requirements.txt --editable .)
	-@$(BIN)/python -m compileall -q -j 0 -x 'site-packages/.*/tests/' .venv/lib
	@touch $@

.venv/.dev: .venv/.runtime requirements-dev.txt
	@$(call install,.venv,--requirement requirements-dev.txt)
	@touch $@

.venv-nbgrader/.ready: benchmarks/requirements-nbgrader.txt | .venv/.runtime
	$(PYTHON) -m venv .venv-nbgrader
	$(call install,.venv-nbgrader,--compile --requirement $<)
	@touch $@

.venv-version-1/.ready: | .venv/.runtime
	$(PYTHON) -m venv .venv-version-1
	git archive --prefix=source/ 6c25bd2 | tar -x -C .venv-version-1
	$(call install,.venv-version-1,--compile --requirement .venv-version-1/source/requirements.txt .venv-version-1/source)
	@touch $@
