# The style sheet of the HTML report, as the initialiser of a byte array.
GENERATED += $(BUILD)/generated/report_css.inc
$(BUILD)/generated/report_css.inc: reports/writers/report.css
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@
