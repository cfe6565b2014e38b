# Installing, and the source archive.
PREFIX  ?= /usr/local
VERSION := $(subst ",,$(lastword $(file <sw/cli/version.h)))
ARCHIVE := $(BUILD)/trefoil-$(VERSION).tar.gz

.PHONY: install dist test-install test-new-machine
# No shell has expanded the tilde of PREFIX=~/tools if that shell was sh.
install: override export TARGET = $(DESTDIR)$(if $(filter ~/%,$(firstword $(PREFIX))),$(HOME)$(PREFIX:~%=%),$(PREFIX))
install: all ## install the tool, its header, RTL and manual in PREFIX=/usr/local
	@scripts/install/install.sh $(BUILD) "$$TARGET"

dist: ## pack the sources into build/trefoil-VERSION.tar.gz
	@mkdir -p $(BUILD)
	scripts/install/pack.sh trefoil-$(VERSION) $(ARCHIVE)

test-install: dist ## install from that archive and from a clone, and try both
	@scripts/setup.sh build git
	tb/scripts/install.sh $(ARCHIVE)

test-new-machine: dist ## try make sim and make test in a minimal Debian root
	@scripts/setup.sh build debootstrap
	tb/scripts/new_machine.sh $(ARCHIVE)
