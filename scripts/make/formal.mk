# The proofs: each tb/formal/*_proof.sv, as scripts/formal/prove.sh describes.
#   make formal PROOFS=row_arbiter     just these
PROOF_FILES   := $(sort $(wildcard tb/formal/*_proof.sv))
PROOF_HELPERS := $(filter-out $(PROOF_FILES),$(wildcard tb/formal/*.sv))
proof_names    = $(1:tb/formal/%_proof.sv=%)
PROOFS        ?= $(call proof_names,$(PROOF_FILES))
QUICK_PROOFS  := $(call proof_names,$(shell grep -L '^// Slow' $(PROOF_FILES)))

$(BUILD)/formal/%.proved: tb/formal/%_proof.sv $(PROOF_HELPERS) $(RTL_SOURCES) scripts/formal/prove.sh
	@scripts/formal/prove.sh $< $(@:.proved=) $(RTL_SOURCES)
	@touch $@

.PHONY: formal formal-quick
formal: $(PROOFS:%=$(BUILD)/formal/%.proved) ## prove the RTL's properties

formal-quick: $(QUICK_PROOFS:%=$(BUILD)/formal/%.proved)
