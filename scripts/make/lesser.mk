# The `trefoil` command for machines that lack the cache or some packed features, as $(LESSER)/NAME.
# Only the machine's description is compiled again. The RTL inside is still this build's, so use such
# a command for `cc` and `run --model`, and run its programs on the RTL with $(TREFOIL).
LESSER          := $(BUILD)/lesser
PACKED_FEATURES := unaligned packed shuffle dot sad saturate

LESSER_no-unaligned := UNALIGNED_CELLS=0
LESSER_no-packed    := PACKED_CELLS=0
LESSER_no-shuffle   := SHUFFLE_CELLS=0
LESSER_no-dot       := DOT_CELLS=0
LESSER_no-sad       := SAD_CELLS=0
LESSER_no-saturate  := SATURATE_CELLS=0
LESSER_none         := EXTENSIONS=0
LESSER_accesses     := EXTENSIONS=0 UNALIGNED_CELLS=fffffffff
LESSER_sums         := PACKED_CELLS=0 SHUFFLE_CELLS=0 SATURATE_CELLS=0
LESSER_sparse       := UNALIGNED_CELLS=0425 PACKED_CELLS=8002 SHUFFLE_CELLS=0180 DOT_CELLS=1248 \
                       SAD_CELLS=0001 SATURATE_CELLS=4010
LESSER_uncached     := CACHE_KIB=0
LESSER_MACHINES     := $(PACKED_FEATURES:%=no-%) none accesses sums sparse uncached

# The linker takes the first definition, and leaves the library's where it is.
$(LESSER_MACHINES:%=$(LESSER)/%): $(LESSER)/%: $(TREFOIL)
	@$(MAKE) --no-print-directory $(LESSER_$*) BUILD=$@.build $@.build/obj/sw/arch/machine.o >/dev/null
	@$(PROGRESS) "  LINK $@"
	@$(HOST_CXX) $(HOST_LDFLAGS) $@.build/obj/sw/arch/machine.o $(CLI_OBJECTS) $(HOST_ARCHIVES) \
	  $(HOST_LDLIBS) -o $@
