# The other machines that are kept working. Between them they move every parameter.
SHAPES          := 2x2 3x4 6x6 small
SHAPE_2x2       := SHAPE=2x2 CODE_KIB=1024 CACHE_KIB=0
SHAPE_3x4       := SHAPE=3x4 CONTEXTS=128 CACHE_KIB=4 UNGATED=1 MULTIPLIERS=a5a OMIT='sat8:5a5 xor.shr:f0 max:c3' \
                   FLOATS=c63 FLOAT_DIVIDERS=801 DOT_CELLS=0ff SATURATE_CELLS=f0f SAD_CELLS=111 \
                   PACKED_CELLS=c33 SHUFFLE_CELLS=3c6 UNALIGNED_CELLS=0ff
SHAPE_6x6       := SHAPE=6x6 REACH=2 OUTSIDE_MIB=16 CACHE_KIB=256 FLOATS=a40000a80 FLOAT_DIVIDERS=0
SHAPE_small     := BANK_KIB=32 CODE_KIB=96 CONTEXTS=64 OUTSIDE_MIB=0 ZFINX=0 EXTENSIONS=0
SHAPE_smallest  := SHAPE=2x2 REACH=1 BANK_KIB=4 CODE_KIB=4 CONTEXTS=32 MULTIPLIERS=0 OUTSIDE_MIB=0 \
                   FLOATS=0
SHAPE_TESTS     := tb/system tb/rtl/core tb/rtl/soc tb/scripts/sim_test.c
SHAPE_LINTS     := $(addprefix lint-shape-,$(SHAPES) smallest)
LINTS           += $(SHAPE_LINTS)

.PHONY: $(SHAPE_LINTS) test-shapes $(SHAPES:%=test-shape-%)
$(SHAPE_LINTS): lint-shape-%:
	@$(MAKE) --no-print-directory $(SHAPE_$*) lint-rtl

test-shapes: $(SHAPES:%=test-shape-%) ## run the system tests on each other shape of machine

$(SHAPES:%=test-shape-%): test-shape-%:
	$(MAKE) $(SHAPE_$*) BUILD=build/shapes/$* ASSERT=1 ONLY='$(SHAPE_TESTS)' test
