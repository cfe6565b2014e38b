# The benchmark's kernels of 8- and 16-bit data, and its matrix products. It builds on speed.mk.
#   make bench-narrow NARROW_KERNELS='mix pooling' NARROW_PRODUCTS=int8     just these, loop by loop
NARROW_KERNELS  ?= $(sort $(basename $(notdir $(wildcard sw/bench/narrow/*.c))))
NARROW_PRODUCTS ?= $(sort $(basename $(notdir $(wildcard sw/bench/products/*.c))))

$(eval $(call suite_rules,narrow/,sw/bench/narrow/%.c sw/bench/narrow/layer.h))
$(eval $(call suite_rules,products/,sw/bench/products/%.c))

# The programs that have been built run again, at their odd sizes and alignments.
$(SPEED)/%/odd/host.out: $(SPEED)/%/host.out
	@mkdir -p $(@D)
	@$(<D)/host odd >$@

define odd_rule
$(SPEED)/%/odd/$(1).out: $(SPEED)/%/$(1).out
	$$(call MEASURE,$$(<:.out=.elf) -- odd)
endef
$(foreach variant,array no-offload clang gcc,$(eval $(call odd_rule,$(variant))))

both_sizes      = $(foreach name,$(1),$(name) $(name)/odd)
NARROW_RESULTS := \
  $(call results,$(call both_sizes,$(NARROW_KERNELS:%=narrow/%)),host no-offload clang gcc array) \
  $(call results,$(call both_sizes,$(NARROW_PRODUCTS:%=products/%)),host array)

# $(call narrow_tables,SECTIONS BEFORE THE SPEEDS)
narrow_tables = $(SPEED_REPORT) $(SPEED)/narrow $(1)narrow $(NARROW_KERNELS) && \
                $(SPEED_REPORT) $(SPEED)/products $(1)products $(NARROW_PRODUCTS)
ALL_TABLES += && $(call narrow_tables)
bench bench-page: $(NARROW_RESULTS)

.PHONY: bench-narrow
bench-narrow: BEFORE := loops,gaps,
bench-narrow: $(SPEED_REPORT) $(NARROW_RESULTS)
	@$(call narrow_tables,$(BEFORE))

# What each packed feature gains: the kernels are compiled for a machine without it, and run on this
# one's RTL. That takes minutes, so `make bench` leaves it out.
FEATURE_KERNELS  := $(NARROW_KERNELS:%=narrow/%) $(NARROW_PRODUCTS:%=products/%)
FEATURE_VARIANTS := $(PACKED_FEATURES:%=no-%) none
FEATURE_RESULTS  := $(call results,$(FEATURE_KERNELS),host array $(FEATURE_VARIANTS))
FEATURE_TABLE    := $(SPEED_REPORT) $(SPEED) features $(FEATURE_KERNELS)

define feature_rule
$(SPEED)/%/$(1).out: export COMPILER := $(LESSER)/$(1)
$(SPEED)/%/$(1).out: $(SPEED)/%/host.out $(LESSER)/$(1) $(RUNTIME_FILES)
	$$(call MEASURE,sw/bench/$$*.c $(HARNESS))
endef
$(foreach variant,$(FEATURE_VARIANTS),$(eval $(call feature_rule,$(variant))))

$(SPEED)/feature_luts.txt: sw/bench/narrow/feature_luts.txt
	@install -D -m 644 $< $@

PAGE_TABLES += && $(FEATURE_TABLE)
bench-page bench-features: $(FEATURE_RESULTS) $(SPEED)/feature_luts.txt

.PHONY: bench-features
bench-features: $(SPEED_REPORT) ## print what each packed feature gains, beside its LUTs
	@$(FEATURE_TABLE)
