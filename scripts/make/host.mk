# The host's code: one library, which the tool and the tests link.
HOST_CC  ?= clang-19
HOST_CXX ?= clang++-19
LLVM_DIR ?= /usr/lib/llvm-19

HOST_CPPFLAGS := -Isw -I. -isystem $(LLVM_DIR)/include -D_GNU_SOURCE
HOST_WARNINGS := -Wall -Wextra -Wconversion -Werror
# An empty array is a null pointer, and its end is that plus zero, which C17 alone leaves undefined.
HOST_DIALECT  := -std=c17 -fno-delete-null-pointer-checks
SANITIZERS    := -fsanitize=address,undefined -DARENA_SEPARATES
HOST_CFLAGS   := $(HOST_DIALECT) -O2 -g $(HOST_WARNINGS) $(SANITIZE)
HOST_CXXFLAGS := -std=c++17 -O1 -fno-exceptions $(HOST_WARNINGS) $(SANITIZE)
HOST_LDFLAGS  := -fuse-ld=lld -Wl,--as-needed $(SANITIZE)
HOST_LDLIBS   := -L$(LLVM_DIR)/lib -lLLVM-19 -ljansson -ldw -lelf -lz -lm -pthread

HOST_SOURCES := $(sort $(shell find sw/arch sw/support sw/formats sw/mapper sw/compiler sim -name '*.c'))
HOST_ADAPTERS := $(sort $(shell find sw/support sw/compiler -name '*.cpp'))
HOST_OBJECTS := $(patsubst %,$(BUILD)/obj/%.o,$(basename $(HOST_SOURCES) $(HOST_ADAPTERS)))
HOST_LIBRARY := $(BUILD)/obj/libtrefoil.a
TREFOIL      := $(BUILD)/bin/trefoil

# Lists that the other parts extend.
PRODUCTS      := $(TREFOIL)
HOST_ARCHIVES := $(HOST_LIBRARY)
TEST_ARCHIVES :=
TEST_NEEDS    :=
LINTS         :=

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@$(PROGRESS) "  CC   $<"
	@$(HOST_CC) $(HOST_CPPFLAGS) $(HOST_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/sw/%.o: sw/%.cpp
	@mkdir -p $(@D)
	@$(PROGRESS) "  CXX  $<"
	@$(HOST_CXX) $(HOST_CPPFLAGS) $(HOST_CXXFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/sw/arch/machine.o: HOST_CPPFLAGS += $(MACHINE_DEFINES)
$(BUILD)/obj/sw/arch/machine.o: $(MACHINE_STAMP)

# A deleted source must leave the library too.
$(BUILD)/obj/library.list: FORCE
	$(call remember,$(HOST_OBJECTS))

$(HOST_LIBRARY): $(HOST_OBJECTS) $(BUILD)/obj/library.list
	@rm -f $@ && ar rcs $@ $(HOST_OBJECTS)

-include $(HOST_OBJECTS:.o=.d)
