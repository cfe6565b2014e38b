# The host's code: one library, which the tool and the tests link.
HOST_CC  ?= clang-19
HOST_CXX ?= clang++-19
LLVM_DIR ?= /usr/lib/llvm-19

HOST_CPPFLAGS := -Isw -I. -isystem $(LLVM_DIR)/include -D_GNU_SOURCE
HOST_CFLAGS   := -std=c17 -O2 -g -Wall -Wextra -Wconversion -Werror

HOST_SOURCES := $(shell find $(wildcard sw/arch sw/support sw/compiler sim) -name '*.c')
HOST_OBJECTS := $(HOST_SOURCES:%.c=$(BUILD)/obj/%.o)
HOST_LIBRARY := $(BUILD)/obj/libtrefoil.a
PRODUCTS     := $(HOST_LIBRARY)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(HOST_CC) $(HOST_CPPFLAGS) $(HOST_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/sw/arch/machine.o: HOST_CPPFLAGS += $(MACHINE_DEFINES)
$(BUILD)/obj/sw/arch/machine.o: $(MACHINE_STAMP)

$(HOST_LIBRARY): $(HOST_OBJECTS)
	rm -f $@ && ar rcs $@ $^

-include $(HOST_OBJECTS:.o=.d)
