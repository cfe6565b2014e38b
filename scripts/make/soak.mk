# The long random runs. Each shape gets an equal part of the cycles, with the assertions on.
#   make soak SEED=7 SOAK_CYCLES=5000000
SOAK_CYCLES ?= 500000000
SOAK_SHAPES ?= 4x4 $(SHAPES)

.PHONY: soak
soak: soak-loops soak-csmith $(SOAK_SHAPES:%=soak-shape-%) ## run the long random tests

# The suite's four tests take 2.5 times CYCLES between them.
soak-shape-%:
	$(MAKE) $(SHAPE_$*) BUILD=build/shapes/$* ASSERT=1 ONLY=tb/system/random test \
	  CYCLES=$$(($(SOAK_CYCLES) * 2 / 5 / $(words $(SOAK_SHAPES))))

SOAK_LOOPS    ?= 20000
SOAK_PROGRAMS ?= 1000

.PHONY: soak-loops soak-csmith
soak-loops:
	$(MAKE) ONLY=tb/sw/compiler/random_loops test LOOPS=$(SOAK_LOOPS)

soak-csmith: all
	@scripts/setup.sh test csmith libcsmith-dev
	tb/scripts/csmith.sh $(TREFOIL) $(or $(SEED),1) $(SOAK_PROGRAMS)

# Making the random loops takes a good part of the time.
$(BUILD)/obj/tb/system/random/%.o $(BUILD)/obj/tb/support/random_%.o: HOST_CFLAGS += -O2
