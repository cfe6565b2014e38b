// groups.h: finds the narrow accesses that can be made as one, and makes it.
#pragma once
#include "compiler/pack/state.h"

struct Group {
  Expr *at[WORD_BYTES]; // the access that each byte belongs to, or NULL
  Term address;
};

// Accesses of one size at constant distances, dealt into groups by rising address. A group may have
// a single member.
typedef struct {
  Group *groups;
  unsigned count;
} Run;

typedef struct {
  Run *items;
  unsigned count;
} Runs;

bool groups_is_narrow(const Expr *expr); // a load or store that may be part of a word

// Deals out all the kernel's narrow loads, or its stores.
Runs groups_deal(const Packer *packer, Opcode opcode);

// Whether the lanes are accesses that lie just so in memory, and may be made together.
bool group_of_lanes(const Packer *packer, const Lanes *lanes, Group *group);
Lanes group_lanes(const Group *group); // its members, with their own tails
Expr *group_first(const Group *group);
unsigned group_size(const Group *group);

// A packed access, not yet added, and without its value. Byte k is left out like a trip whose tail
// lies from least[k] to most[k], and `least` is left to say which.
Expr group_access(Packer *packer, const Group *group, unsigned least[WORD_BYTES],
                  const unsigned most[WORD_BYTES]);

// By byte: the members' own, or TAIL_NEVER.
void group_tails(const Group *group, unsigned tails[WORD_BYTES]);
