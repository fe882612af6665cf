# Compiles the built-in rule packs into the library. The folders are prerequisites so that a pack
# that is removed counts as a change. `make docs` writes the reference pages.

PACKS := $(sort $(wildcard rules/packs/*.yaml rules/packs/*/*.yaml))
GENERATED += $(BUILD)/generated/packs.inc

$(BUILD)/generated/packs.inc: $(PACKS) $(sort $(dir $(PACKS))) rules/packs.mk
	@mkdir -p $(@D)
	@for pack in $(PACKS); do \
	    printf '{"%s", {(const unsigned char[]){\n#embed <%s>\n}, %s}},\n' \
	        $$pack $$pack $$(wc -c <$$pack); \
	done >$@.new && mv $@.new $@

.PHONY: docs
docs: $(BUILD)/mhtscan
	$(PYTHON) -B tools/reference.py $< docs/reference
