# The long random runs. Each shape gets an equal part of the cycles, with the assertions on.
#   make soak SEED=7 SOAK_CYCLES=5000000
SOAK_CYCLES ?= 500000000
SOAK_SHAPES ?= 4x4 $(SHAPES)

.PHONY: soak
soak: soak-loops soak-narrow soak-csmith soak-floats $(SOAK_SHAPES:%=soak-shape-%) ## run the long random tests

# The suite's four tests take 2.5 times CYCLES between them.
soak-shape-%:
	$(MAKE) $(SHAPE_$*) BUILD=build/shapes/$* ASSERT=1 ONLY=tb/system/random test \
	  CYCLES=$$(($(SOAK_CYCLES) * 2 / 5 / $(words $(SOAK_SHAPES))))

SOAK_LOOPS    ?= 100000
SOAK_PARTS    ?= $(shell nproc)
SOAK_PROGRAMS ?= 1000

# The parts run side by side, and print their progress and any seed that fails as they go.
#   make soak-loops SEED=200000 SOAK_LOOPS=5000 SOAK_PARTS=4
# $(call soak_loops,COUNT,ENVIRONMENT)
soak_loops = seq $(SOAK_PARTS) | xargs -P $(SOAK_PARTS) -I {} \
  env PART={} PARTS=$(SOAK_PARTS) LOOPS=$(1) $(2) $(BUILD)/obj/tests

.PHONY: soak-runner soak-loops soak-narrow soak-csmith
soak-runner: all
	$(MAKE) ONLY=tb/sw/compiler/random_loops $(BUILD)/obj/tests $(BUILD)/obj/trefoil

# Narrow loops take twice as long to compile, and have a run of their own.
soak-loops: soak-runner
	$(call soak_loops,$(SOAK_LOOPS),NARROW_PERIOD=16)

# Loops over 8- and 16-bit data alone: on this machine, and a tenth as many on each of lesser.mk.
#   make soak-narrow SOAK_NARROW_LOOPS=4000 SOAK_MACHINES='none no-dot'
SOAK_NARROW_LOOPS ?= 20000
SOAK_MACHINES     ?= $(LESSER_MACHINES)

soak-narrow: soak-runner $(SOAK_MACHINES:%=$(LESSER)/%)
	$(call soak_loops,$(SOAK_NARROW_LOOPS),NARROW_PERIOD=1)
	@seed=$(or $(SEED),1); count=$$(($(SOAK_NARROW_LOOPS) / 10)); status=0; \
	for machine in $(SOAK_MACHINES); do \
	  settings="NARROW_PERIOD=1 TOOL=$(LESSER)/$$machine RTL_TOOL=$(TREFOIL)"; echo "$$settings"; \
	  $(call soak_loops,$$count,SEED=$$seed $$settings) || status=1; seed=$$((seed + count)); \
	done; exit $$status

soak-csmith: all
	@scripts/setup.sh test csmith libcsmith-dev
	tb/scripts/csmith.sh $(TREFOIL) $(or $(SEED),1) $(SOAK_PROGRAMS)

# Making the random loops takes a good part of the time.
$(BUILD)/obj/tb/system/random/%.o $(BUILD)/obj/tb/support/random_%.o: HOST_CFLAGS += -O2
