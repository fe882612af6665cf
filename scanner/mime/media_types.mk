GENERATED += $(BUILD)/generated/media_types.inc

$(BUILD)/generated/media_types.inc: scanner/mime/media_types.txt
	@mkdir -p $(@D)
	@grep -v '^#' $< | LC_ALL=C sort -u | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g' >$@
