# Postfix and Exim for tests/interop, unpacked rather than installed.
.PHONY: mail-servers
mail-servers:
	@tests/interop/mail-servers.sh $(BUILD)/mail-servers

test-interop: mail-servers

# The load client of tests/bench/daemon.py.
$(BUILD)/tests/bench/daemon_load: $(call objects,tests/bench/daemon_load.c scanner/base/budget.c)
	@$(LINK) -pthread $^ -o $@

bench-programs: $(BUILD)/tests/bench/daemon_load
