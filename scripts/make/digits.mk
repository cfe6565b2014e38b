# The example network: `make digits`, `make digits ARGS='7 42'`, `make digits CFLAGS=--no-offload`.
DIGITS         := $(BUILD)/digits
DIGITS_SOURCES := sw/examples/digits
DIGITS_HEADERS := $(wildcard $(DIGITS_SOURCES)/*.h)
DIGITS_NETWORK := $(DIGITS_SOURCES)/network.c $(DIGITS_SOURCES)/drawing.c $(DIGITS)/weights.c
TEST_NEEDS     += $(DIGITS)/accuracy

$(DIGITS)/train: $(DIGITS_SOURCES)/train.c $(DIGITS_SOURCES)/drawing.c
$(DIGITS)/accuracy: $(DIGITS_SOURCES)/accuracy.c $(DIGITS_NETWORK)
$(DIGITS)/train $(DIGITS)/accuracy: $(DIGITS_HEADERS)
	@mkdir -p $(@D)
	@$(PROGRESS) "  CC   $@"
	@$(HOST_CC) -std=c17 -O2 -ffp-contract=off $(HOST_WARNINGS) -I$(DIGITS_SOURCES) \
	  -Isw/runtime/include $(filter %.c,$^) -lm -o $@

$(DIGITS)/weights.c: $(DIGITS)/train
	@$(PROGRESS) "  RUN  $<"
	@$< >$@

# The shell splits the user's words, and expands nothing in them.
.PHONY: digits
digits: override export ARGS := $(value ARGS)
digits: all $(DIGITS)/accuracy ## train a small int8 network, and have it read a digit on the RTL
	@$(DIGITS)/accuracy
	@$(TREFOIL) cc $(CFLAGS) -I$(DIGITS_SOURCES) $(DIGITS_SOURCES)/main.c $(DIGITS_NETWORK) \
	  -o $(DIGITS)/digits
	@set -f; $(TREFOIL) run $(DIGITS)/digits $$ARGS
