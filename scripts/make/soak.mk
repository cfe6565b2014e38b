# The long random runs. Each shape gets an equal part of the cycles, with the assertions on.
#   make soak SEED=7 SOAK_CYCLES=5000000
SOAK_CYCLES ?= 500000000
SOAK_SHAPES ?= 4x4 $(SHAPES)

.PHONY: soak
soak: $(SOAK_SHAPES:%=soak-shape-%) ## run the long random tests

# The suite's four tests take 2.5 times CYCLES between them.
soak-shape-%:
	$(MAKE) $(SHAPE_$*) BUILD=build/soak/$* ASSERT=1 ONLY=tb/system/random test \
	  CYCLES=$$(($(SOAK_CYCLES) * 2 / 5 / $(words $(SOAK_SHAPES))))
