PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet

# What an editable install compiles or copies. The folders are here so that a deletion counts.
INSTALLED := setup.py package.xml $(wildcard \
	packaging/*.cmake packaging/*.py packaging/requirements.txt resource/libexec/* launch/*.py \
	devrobo_msgs/* devrobo_msgs/*/*)

.PHONY: install demo lint test

install: $(VENV)/.installed

demo: install
	$(BIN)/devrobo demo

lint: install $(VENV)/.dev-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest -m "not gazebo"

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# The build tools stay in the environment, so that a rebuild does not install them again.
$(VENV)/.build-tools: packaging/build-tools.txt packaging/ros-wheels.txt | $(BIN)/python
	@echo "Installing ROS 2 and its build tools into $(VENV)"
	$(PIP) install $(addprefix -r ,$^)
	@touch $@

$(VENV)/.installed: $(VENV)/.build-tools $(INSTALLED)
	@echo "Compiling devrobo_msgs and installing devrobo"
	@touch $@.started  # A file that is saved during the build must still count as newer.
	$(PIP) install --no-build-isolation --editable .
	@mv $@.started $@

$(VENV)/.dev-tools: packaging/dev-tools.txt | $(BIN)/python
	$(PIP) install -r $<
	@touch $@
