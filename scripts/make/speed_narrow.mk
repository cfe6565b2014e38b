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
