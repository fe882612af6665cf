# Compiles the built-in rule packs into the library. The folders are prerequisites so that a pack
# that is removed counts as a change. `make docs` writes the reference pages.

PACKS := $(sort $(wildcard rules/packs/*.yaml rules/packs/*/*.yaml))
GENERATED += $(BUILD)/generated/packs.inc

$(BUILD)/generated/packs.inc: tools/embed_packs.py $(PACKS) $(sort $(dir $(PACKS)))
	@mkdir -p $(@D)
	@$(PYTHON) -B $< $(PACKS) >$@.new && mv $@.new $@

.PHONY: docs
docs: $(BUILD)/mhtscan
	$(PYTHON) -B tools/reference.py $< docs/reference
