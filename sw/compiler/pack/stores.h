// stores.h: adds the kernel's narrow stores to the draft, as words wherever that is cheaper.
#pragma once
#include "compiler/pack/groups.h"

void stores_add(Packer *packer, const Runs *runs);
