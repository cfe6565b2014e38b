# Each part of the tree adds its rules in scripts/make/.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
include scripts/make/machine.mk
include scripts/make/host.mk
include $(filter-out %/machine.mk %/host.mk,$(sort $(wildcard scripts/make/*.mk)))

.PHONY: all clean
all: $(PRODUCTS)

clean:
	rm -rf build
