// sharing.h: what the example's two programs agree on.
#pragma once

enum { SAMPLES = 200, SHARED_WORDS = 0x4000 / 4 }; // as in simulate.py
