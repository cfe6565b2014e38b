// images.h: a program's configurations, as data in its SRAM.
#pragma once
#include "compiler/offload/plan.h"

// Offers the chosen mapping for exchange. Returns NULL if the images' share of the SRAM is used up.
LLVMValueRef images_add(Plan *plan);
