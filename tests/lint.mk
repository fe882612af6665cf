# `make lint`: formatting, static analysis, and strict builds with both compilers.

C_FILES := $(shell find scanner rules reports tests tools docs -name '*.[ch]')
PYTHON_TOOLS := $(wildcard tools/*.py tools/*/*.py tests/bench/*.py tests/fuzz/*.py)
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

# The analyser's default of 225,000 states for each function takes five minutes on two cores.
TIDY_FLAGS = $(SOURCE_FLAGS) -idirafter scanner $(call package_flags,gmime-3.0) \
             -Xclang -analyzer-config -Xclang max-nodes=50000

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) | $(GENERATED)
	@mkdir -p $(@D)
	@clang-tidy-$(LLVM) --quiet $< -- $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

.PHONY: lint lint-format lint-tidy lint-python lint-clang
lint:
	@tools/deps.sh build test lint
	@$(MAKE) WERROR=1 lint-format lint-python lint-tidy lint-clang

lint-format:
	@echo clang-format && clang-format-$(LLVM) --dry-run --Werror $(C_FILES)

lint-tidy: $(TIDY_STAMPS)

lint-python:
	$(PYTHON) -B -m flake8
	MYPYPATH=tests:tools/training $(PYTHON) -B -m mypy --cache-dir=$(BUILD)/mypy $(PYTHON_TOOLS)

# The second compiler, and the code for processors other than x86.
lint-clang:
	@$(MAKE) BUILD=$(BUILD)/portable CC=clang-$(LLVM) PORTABLE=1 CFLAGS=-O1 all
	$(BUILD)/portable/mhtscan rules test
