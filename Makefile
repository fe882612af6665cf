# `make` builds into build/ and installs nothing. `make help` lists the other targets.

VERSION := 0.1.0
BUILD := build
PYTHON ?= /usr/bin/python3
LLVM := 22
CFLAGS ?= -O2 -g -flto=auto
SONAME := libmhtscan.so.0
MAKEFLAGS += --no-builtin-rules --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

# The loader looks for each symbol in this order, so those that define the most come first.
LIBRARY_PACKAGES := libcrypto icu-uc icu-i18n libxml-2.0 libpcre2-8 json-c yaml-0.1 liburiparser \
                    libpsl libarchive zlib
ALL_PACKAGES := $(LIBRARY_PACKAGES) libseccomp libevent
package_flags = $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(1)))
package_libs = $(shell pkg-config --silence-errors --libs $(1))

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wcast-qual -Wundef -Wvla \
            -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wimplicit-fallthrough
SOURCE_FLAGS := -std=c23 -I. -I$(BUILD)/generated --embed-dir=. -D_GNU_SOURCE \
                -DPCRE2_CODE_UNIT_WIDTH=8 -DMHTSCAN_VERSION='"$(VERSION)"' \
                $(call package_flags,$(ALL_PACKAGES)) $(if $(PORTABLE),-DMHTSCAN_PORTABLE)
HARDENING := -fstack-protector-strong -fstack-clash-protection \
             $(if $(SANITIZE),,-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
                               -fno-omit-frame-pointer)
# GCC on x86 would clear and copy small structs with `rep`, which is slow to start.
TUNING := $(shell $(CC) -mstringop-strategy=libcall -E -xc /dev/null >/dev/null 2>&1 && \
                  echo -mstringop-strategy=libcall)
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(if $(WERROR),-Werror) $(HARDENING) $(SANITIZERS) \
          -fPIC -fno-plt -fvisibility=hidden $(TUNING) $(PROFILE_USE) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(WARNINGS) $(if $(WERROR),-Werror) $(HARDENING) $(SANITIZERS) $(PROFILE_LINK) $(CFLAGS) \
       -Wl,--as-needed,-z,relro,-z,now,-z,noexecstack $(LDFLAGS)
LIBS := $(call package_libs,$(LIBRARY_PACKAGES) libseccomp) -lm $(LDLIBS)

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
LIBRARY_SOURCES := $(wildcard scanner/*.c) $(call sources,reports rules scanner/base scanner/mime \
                                                  scanner/content scanner/conformance)
WORKER_OBJECTS := $(call objects,$(call sources,scanner/worker))
CLI_OBJECTS := $(call objects,$(call sources,scanner/cli))
DAEMON_OBJECTS := $(call objects,$(call sources,scanner/daemon))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES))
LINKED_LIBRARY := $(LIBRARY_OBJECTS)

# A fragment adds to GENERATED the files in $(BUILD)/generated that sources include.
GENERATED :=
.DEFAULT_GOAL := all
include $(wildcard rules/*.mk scanner/*/*.mk) tools/training/training.mk

.PHONY: all clean deps example help
all: $(BUILD)/mhtscan $(if $(DAEMON_OBJECTS),$(BUILD)/mhtscand) $(BUILD)/$(SONAME)

help:
	@echo 'make               build the programs and the library (PORTABLE=1: no vector code)'
	@echo 'make TRAINED=      the same without profiling: a quicker build, a slower program'
	@echo 'make deps          install the Debian packages that the build lacks'
	@echo 'make example       install what is missing, build, and scan an example or FILE='
	@echo 'make test          install what is missing and run the tests (SAMPLES= adds public files)'
	@echo 'make test-interop  test against Chromium, olevba and real mail servers'
	@echo 'make lint          run the formatter, the linters and the strict compilers'
	@echo 'make coverage      report which lines the tests run'
	@echo 'make fuzz          run each fuzz target, or TARGET=, for SECONDS='
	@echo 'make fuzz-replay   run the fuzz targets on their seeds and past failures'
	@echo 'make bench         time mhtscan beside its peers, on generated files or SAMPLES='
	@echo 'make docs          regenerate the reference pages'
	@echo 'make install       install under PREFIX= and DESTDIR='
	@echo 'make deb           build a Debian package'

deps:
	@tools/deps.sh build

# A finding (status 1) is a result, not a failure of the command.
FILE ?= corpus/example.eml
example: deps
	@$(MAKE) TRAINED= $(BUILD)/mhtscan
	@$(BUILD)/mhtscan scan --format text -- "$(FILE)" || test $$? = 1

ifeq ($(shell pkg-config --exists $(ALL_PACKAGES) 2>/dev/null && \
              $(PYTHON) -B -c 'from yaml import CBaseLoader' 2>/dev/null && echo found),)
.PHONY: missing-packages
$(GENERATED): | missing-packages
missing-packages:
	@echo 'Libraries that the build needs are missing. `make deps` installs them.' >&2; exit 1
endif

# clang gives itself out as GCC 4.
ifeq ($(shell $(CC) -dM -E -xc /dev/null 2>/dev/null | \
              awk '$$2 == "__GNUC__" && $$3 >= 16 || $$2 == "__clang_major__" && $$3 >= $(LLVM)'),)
.PHONY: old-compiler
$(GENERATED): | old-compiler
old-compiler:
	@echo 'The build needs GCC 16 or clang $(LLVM), or later, which `$(CC)` is not. Name one with CC=.' >&2
	@exit 1
endif

$(BUILD)/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -c $< -o $@

$(BUILD)/mhtscan: $(CLI_OBJECTS) $(WORKER_OBJECTS) $(LIBRARY_OBJECTS)
	@echo "LD $@"
	@$(LINK) -pie $^ $(LIBS) -o $@

$(BUILD)/mhtscand: $(DAEMON_OBJECTS) $(WORKER_OBJECTS) $(LINKED_LIBRARY)
	@echo "LD $@"
	@$(LINK) -pie $^ $(LIBS) $(call package_libs,libevent) -o $@

$(BUILD)/$(SONAME): $(LINKED_LIBRARY)
	@echo "LD $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) $^ $(LIBS) -o $@
	@ln -sf $(SONAME) $(BUILD)/libmhtscan.so

clean:
	rm -rf $(BUILD)

include tests/tests.mk tests/fuzz/fuzz.mk tests/lint.mk tests/bench/bench.mk packaging/install.mk
-include $(shell find $(BUILD)/scanner $(BUILD)/rules $(BUILD)/reports $(BUILD)/tests \
                      -name '*.d' 2>/dev/null)
