HTML_TABLES := $(BUILD)/generated/html_entities.inc $(BUILD)/generated/html_names.inc
GENERATED += $(HTML_TABLES)

$(HTML_TABLES): $(BUILD)/generated/html_%.inc: tools/html_tables.py scanner/content/html/names.def
	@mkdir -p $(@D)
	@$(PYTHON) -B $< $* scanner/content/html/names.def >$@.new && mv $@.new $@
