# The benchmark with its data in outside memory. It builds on speed.mk.
#   make bench-outside KERNELS='fir fft' IRREGULAR=     just these
IRREGULAR ?= $(sort $(basename $(notdir $(wildcard sw/bench/irregular/*.c))))

# $(call outside_rules,SUITE,FOLDER OF SOURCES)
define outside_rules
$(SPEED)/$(1)/%/host.out: sw/bench/$(2)/%.c $(HARNESS_FILES)
	@mkdir -p $$(@D)
	@$(HOST_CC) -O1 -funsigned-char -DBENCH_TENFOLD -Isw/runtime/include $$< $(HARNESS) -o $$(@D)/host
	@$$(@D)/host >$$@
$(SPEED)/$(1)/%/sram.out: sw/bench/$(2)/%.c $(HARNESS_FILES) $(TREFOIL) $(RUNTIME_FILES)
	$$(call MEASURE,-DBENCH_TENFOLD $$< $(HARNESS))
$(SPEED)/$(1)/%/outside.out: sw/bench/$(2)/%.c $(HARNESS_FILES) $(TREFOIL) $(RUNTIME_FILES)
	$$(call MEASURE,-DBENCH_TENFOLD -DBENCH_OUTSIDE $$< $(HARNESS))
$(SPEED)/$(1)/%/latency-100.out: export LATENCY = $$(if $$(filter %-100.out,$$@),100)
$(SPEED)/$(1)/%/latency-100.out: $(SPEED)/$(1)/%/outside.out
	$$(call MEASURE,$$(@D)/outside.elf)
endef
$(eval $(call outside_rules,outside,kernels))
$(eval $(call outside_rules,irregular,irregular))

OUTSIDE_RESULTS := $(call results,$(KERNELS:%=outside/%) $(IRREGULAR:%=irregular/%),\
                     host sram outside latency-100)
OUTSIDE_TABLES  := $(if $(KERNELS),$(SPEED_REPORT) $(SPEED)/outside outside $(KERNELS) &&) \
                   $(if $(IRREGULAR),$(SPEED_REPORT) $(SPEED)/irregular irregular $(IRREGULAR) &&) true

ifneq ($(OUTSIDE_MIB),0)
ALL_TABLES += && $(OUTSIDE_TABLES)
bench bench-page: $(OUTSIDE_RESULTS)
endif

.PHONY: bench-outside
bench-outside: $(SPEED_REPORT) $(OUTSIDE_RESULTS)
	@$(OUTSIDE_TABLES)
