# Unit tests run under ASan and UBSan; end-to-end tests run the programs as they ship.

SANITIZED := BUILD=$(BUILD)/sanitized SANITIZE=address,undefined CFLAGS='-O1 -g'
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(call objects,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
PYTEST = MHTSCAN_BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m pytest -q
export SAMPLES

# An archive, so that each test links only what it uses.
$(BUILD)/tests/internals.a: $(UNIT_SUPPORT) $(LIBRARY_OBJECTS) $(WORKER_OBJECTS) \
                            $(filter-out %/main.o,$(DAEMON_OBJECTS))
	@mkdir -p $(@D) && rm -f $@ && $(AR) rcsT $@ $^

$(UNIT_TESTS): %: %.o $(BUILD)/tests/internals.a
	@$(LINK) $^ $(LIBS) $(call package_libs,cmocka libevent) -o $@

.PHONY: test test-unit test-e2e test-interop run-unit
test:
	@tools/deps.sh build test
	@$(MAKE) test-unit
	@$(MAKE) test-e2e

test-unit:
	@$(MAKE) $(SANITIZED) $(BUILD)/sanitized/mhtscan run-unit
	@$(MAKE) $(BUILD)/tests/unit/test_plumbing.run

run-unit: $(UNIT_TESTS:=.run)
$(UNIT_TESTS:=.run): %.run: %
	@$< >$<.log 2>&1 && grep -h -e PASSED -e SKIPPED $<.log | sed 's|$$| $(<F)|' \
	    || { cat $<.log; exit 1; }

test-e2e: all
	$(PYTEST) -n auto tests/e2e

test-interop: all
	$(PYTEST) tests/interop

# Workers can open no file and end by a signal, so the counters live in a file that is mapped from
# the start.
COVERED := $(abspath $(BUILD))/coverage
COVERAGE_FLAGS := -O0 -fprofile-instr-generate -fcoverage-mapping -mllvm -runtime-counter-relocation
.PHONY: coverage
coverage: export LLVM_PROFILE_FILE := $(COVERED)/counts/%m%c.profraw
coverage:
	@tools/deps.sh build test lint coverage
	@rm -rf $(COVERED)/counts
	@$(MAKE) BUILD=$(COVERED) CC=clang-$(LLVM) \
	    CFLAGS='$(COVERAGE_FLAGS) -Qunused-arguments' run-unit test-e2e
	@llvm-profdata-$(LLVM) merge -o $(COVERED)/all.profdata $(COVERED)/counts/*
	@llvm-cov-$(LLVM) report -instr-profile $(COVERED)/all.profdata \
	    -ignore-filename-regex '/(tests|generated)/' -show-region-summary=false -show-branch-summary=false \
	    $(COVERED)/mhtscan -object $(COVERED)/mhtscand
