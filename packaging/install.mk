# `make install`, and the Debian package that is made from it.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
SYSCONFDIR ?= $(if $(filter /usr,$(PREFIX)),,$(PREFIX))/etc
UNITDIR ?= $(PREFIX)/lib/systemd/system
SHARE = $(DESTDIR)$(PREFIX)/share

.PHONY: install deb
install: all
	install -D -m 755 -t $(DESTDIR)$(PREFIX)/bin $(BUILD)/mhtscan
	install -D -m 755 -t $(DESTDIR)$(PREFIX)/sbin $(BUILD)/mhtscand
	install -D -m 644 -t $(DESTDIR)$(LIBDIR) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $(DESTDIR)$(LIBDIR)/libmhtscan.so
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/include scanner/mhtscan.h
	install -d $(DESTDIR)$(LIBDIR)/pkgconfig $(DESTDIR)$(UNITDIR)
	sed 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' \
	    packaging/mhtscan.pc.in >$(DESTDIR)$(LIBDIR)/pkgconfig/mhtscan.pc
	sed 's|/usr/s\{0,1\}bin/mhtscand|$(PREFIX)/sbin/mhtscand|; s|/etc/mhtscan|$(SYSCONFDIR)/mhtscan|' \
	    packaging/mhtscand.service >$(DESTDIR)$(UNITDIR)/mhtscand.service
	test -e $(DESTDIR)$(SYSCONFDIR)/mhtscan/mhtscan.yaml || \
	    install -D -m 644 -t $(DESTDIR)$(SYSCONFDIR)/mhtscan packaging/mhtscan.yaml
	install -D -m 644 -t $(SHARE)/mhtscan reports/report.schema.json
	install -D -m 644 -t $(SHARE)/man/man1 docs/man/mhtscan.1
	install -D -m 644 -t $(SHARE)/man/man8 docs/man/mhtscand.8
	install -D -m 644 packaging/completions/mhtscan.bash $(SHARE)/bash-completion/completions/mhtscan
	install -D -m 644 -t $(SHARE)/zsh/vendor-completions packaging/completions/_mhtscan
	install -D -m 644 -t $(SHARE)/fish/vendor_completions.d packaging/completions/mhtscan.fish
	install -D -m 644 -t $(SHARE)/doc/mhtscan README.md CHANGELOG.md
	install -D -m 644 -t $(SHARE)/doc/mhtscan/examples docs/examples/scan.c
	for page in $$(find docs -name '*.md' -o -name '*.png'); do \
	    install -D -m 644 $$page $(SHARE)/doc/mhtscan/$$page; done

# dpkg wants debian/ at the top of the tree and writes beside the tree, so it gets a copy.
deb:
	rm -rf $(BUILD)/deb && mkdir -p $(BUILD)/deb/mhtscan
	cp -R $(filter-out build $(BUILD),$(wildcard *)) packaging/debian $(BUILD)/deb/mhtscan
	cd $(BUILD)/deb/mhtscan && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage -b -us -uc
	cp $(BUILD)/deb/mhtscan_*.deb $(BUILD)/
