# `make fuzz` runs libFuzzer on each target, or on TARGET, and keeps what it learns and any failing
# input in $(BUILD)/fuzz. `make fuzz-replay` runs the seeds and the regressions once, without clang.

FUZZ_TARGETS := milter clamd http rules tnef compound mime html xml css script scan shortage
FUZZ_CHOSEN := $(or $(TARGET),$(FUZZ_TARGETS))
FUZZ_SECONDS := $(or $(SECONDS),60)
FUZZ_WORK ?= $(BUILD)/fuzz
FUZZ_SEEDS := $(FUZZ_WORK)/seeds
FUZZER := $(FUZZ_WORK)/tests/fuzz/fuzzer
FUZZ_CC ?= clang-$(LLVM)

FUZZ_SUPPORT := $(call objects,$(addprefix tests/fuzz/,properties.c shortage.c loose_rules.c))
FUZZ_OBJECTS := $(FUZZ_SUPPORT) $(call objects,$(addprefix tests/fuzz/,targets.c rules.c protocols.c))
FUZZ_WRAPS := $(addprefix -Xlinker --wrap=,budget_start packs_add_built_in packs_add_path getaddrinfo)

$(BUILD)/tests/fuzz/fuzzer: private FUZZ_MAIN := -fsanitize=fuzzer
$(BUILD)/tests/fuzz/replay: $(BUILD)/tests/fuzz/replay.o
$(BUILD)/tests/fuzz/fuzzer $(BUILD)/tests/fuzz/replay: $(FUZZ_OBJECTS) $(BUILD)/tests/internals.a
	@echo "LD $@"
	@$(LINK) $(FUZZ_MAIN) $(FUZZ_WRAPS) $(filter %.o,$^) $(filter %.a,$^) $(LIBS) \
	    $(call package_libs,libevent) -o $@

$(BUILD)/tests/unit/test_shortage: $(FUZZ_SUPPORT)
$(BUILD)/tests/unit/test_shortage: private LIBS := $(FUZZ_WRAPS) $(BUILD)/tests/internals.a $(LIBS)

$(FUZZ_SEEDS)/made: $(PACKS) $(wildcard tests/fuzz/*.py tests/support/*.py corpus/*.* corpus/*/*)
	@rm -rf $(@D) && PYTHONPATH=tests $(PYTHON) -B tests/fuzz/seeds.py $(@D) && touch $@

.PHONY: fuzz fuzzer fuzz-replay fuzz-replayer $(FUZZ_TARGETS:%=fuzz-replay-%)
fuzzer: $(FUZZ_SEEDS)/made
	@$(MAKE) BUILD=$(FUZZ_WORK) FUZZ_WORK=$(FUZZ_WORK) CC='$(FUZZ_CC)' \
	    SANITIZE=address,undefined,fuzzer-no-link CFLAGS='-O1 -gline-tables-only' $(FUZZER)

fuzz:
	@tools/deps.sh build test lint
	@$(MAKE) fuzzer
	@for target in $(FUZZ_CHOSEN); do \
	    tests/fuzz/run.sh $(FUZZER) $(FUZZ_WORK) $$target -max_total_time=$(FUZZ_SECONDS) || exit; \
	done

fuzz-replayer:
	@$(MAKE) $(SANITIZED) $(BUILD)/sanitized/tests/fuzz/replay

fuzz-replay: $(FUZZ_CHOSEN:%=fuzz-replay-%)
$(FUZZ_TARGETS:%=fuzz-replay-%): fuzz-replay-%: fuzz-replayer $(FUZZ_SEEDS)/made
	@count=$$(TARGET=$* $(BUILD)/sanitized/tests/fuzz/replay $(FUZZ_SEEDS)/$*/* \
	    $(wildcard tests/fuzz/regressions/$*/*) 2>$(FUZZ_WORK)/$*.log) && echo "$*: $$count" \
	    || { tail -n 120 $(FUZZ_WORK)/$*.log; exit 1; }
