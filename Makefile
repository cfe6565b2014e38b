# Each part of the tree adds its rules in scripts/make/. `make help` lists the targets.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:

# Steps are named on a terminal, and not in a pipe.
PROGRESS := $(if $(MAKE_TERMOUT),echo,:)

# $(call remember,TEXT) rewrites the target only if TEXT has changed.
remember = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@
.PHONY: FORCE

# The parts extend the lists that the first files begin and the last files use.
FIRST_RULES := $(addprefix scripts/make/,machine.mk setup.mk host.mk)
LAST_RULES  := $(addprefix scripts/make/,tool.mk test.mk lint.mk)
PART_RULES  := $(filter-out $(FIRST_RULES) $(LAST_RULES),$(sort $(wildcard scripts/make/*.mk)))
include $(FIRST_RULES) $(PART_RULES) $(LAST_RULES)

.PHONY: all clean help
all: $(PRODUCTS) ## build build/bin/trefoil

clean: ## remove everything that was built
	rm -rf build

help: ## print this list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile scripts/make/*.mk | sort | expand -t 18
