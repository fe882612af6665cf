# `make bench`. BENCH= picks sections: speed, rules, scaling, interfaces, daemon, worst.

$(BUILD)/tests/bench/gmime_decode: tests/bench/gmime_decode.c
	@mkdir -p $(@D)
	@$(CC) -O2 $(call package_flags,gmime-3.0) $< $(call package_libs,gmime-3.0) -o $@

$(BUILD)/tests/bench/library_loop: tools/training/library_loop.c $(BUILD)/$(SONAME)
	@mkdir -p $(@D)
	@$(CC) -O2 -I. $< -L$(BUILD) -lmhtscan -Wl,-rpath,$(abspath $(BUILD)) -o $@

.PHONY: bench bench-programs
bench-programs: all $(BUILD)/tests/bench/gmime_decode $(BUILD)/tests/bench/library_loop

bench:
	@tools/deps.sh build bench
	@$(MAKE) bench-programs
	@PYTHONPATH=tests:tools/training MHTSCAN_BUILD=$(abspath $(BUILD)) \
	    $(PYTHON) -B -m bench.run $(BENCH)
