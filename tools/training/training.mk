# GCC optimises the library for the paths that ordinary files take. It learns them from a first,
# instrumented build, which scans generated files. The profile is kept until `make clean`, and a
# function that has changed since is compiled without it. `TRAINED=` leaves all this out.

IS_NATIVE_GCC := $(shell LC_ALL=C $(CC) -v 2>&1 | grep -q '^gcc version' && \
                         $(CC) -dumpmachine | grep "^$$(uname -m)-")
TRAINED ?= $(and $(IS_NATIVE_GCC),$(filter -O2 -O3,$(CFLAGS)),$(filter -flto%,$(CFLAGS)))
TRAINING := $(BUILD)/training

$(BUILD)/library_loop: $(call objects,tools/training/library_loop.c) $(LIBRARY_OBJECTS)
	@$(LINK) $^ $(LIBS) -o $@

$(TRAINING)/done: | $(GENERATED)
	@echo 'Making a first build, to profile it. TRAINED= skips this, for a slower program.'
	@rm -rf $(TRAINING)
	@$(MAKE) BUILD=$(TRAINING) TRAINED= WERROR= \
	    CFLAGS='$(CFLAGS) -g0 -fno-lto -fprofile-generate' $(TRAINING)/library_loop
	@$(PYTHON) -B tools/training/inputs.py $(TRAINING)/inputs
	@$(TRAINING)/library_loop scan $(TRAINING)/inputs/*
	@$(TRAINING)/library_loop validate $(TRAINING)/inputs/*
	@rm -r $(TRAINING)/inputs && touch $@

ifneq ($(TRAINED),)
$(LIBRARY_OBJECTS): $(TRAINING)/done
# A profile turns these on. They add code, and small inputs already wait for the instruction cache.
COMPACT := -fno-unroll-loops -fno-peel-loops -fno-tracer -fno-tree-loop-vectorize
# GCC finds a profile, and the static functions in it, by the name of the object that counted.
$(LIBRARY_OBJECTS): private PROFILE_USE = -dumpdir $(TRAINING)/$(<D)/ -fprofile-use $(COMPACT) \
    -fprofile-partial-training -fprofile-correction -Wno-coverage-mismatch -Wno-missing-profile
# Or whatever the training seldom reached would be compiled for size.
PROFILE_LINK := --param=hot-bb-count-ws-permille=1000

# A link then takes a third of the build, so the daemon and the shared library share theirs. The
# command line gains 1% from its own.
LINKED_LIBRARY := $(BUILD)/library.o
$(LINKED_LIBRARY): $(LIBRARY_OBJECTS)
	@echo "LD $@"
	@$(LINK) -r -flinker-output=nolto-rel $^ -o $@
endif
